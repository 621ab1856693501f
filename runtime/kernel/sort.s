        .include "kernel.inc"

position = qp_kernel_task

; Fills `sorted`. Each place goes to the lowest order number, then the lowest id, among the tasks
; whose dependencies are placed. Afterwards `waits` is positive for any task that a cycle kept out.
.proc qp_kernel_sort
        ldx     #<LAST_SLOT
        stx     qp_kernel_stale
@clear: stz     sorted,x
        lda     state,x
        beq     @free
        lda     #1
@free:  dec
        sta     waits,x                 ; negative: free, or placed
        dex
        dex
        bpl     @clear

        ldy     #<EDGE_BYTES
        beq     @counted
@count: ldx     follower,y
        inc     waits,x
        dey
        dey
        bne     @count
@counted:
        stz     position

@place: lda     #$FF
        ldx     #<LAST_SLOT
@compare:
        ldy     waits,x
        bne     @next
        cmp     order,x
        bcc     @next
        ldy     position
        txa
        sta     sorted,y
        lda     order,x
@next:  dex
        dex
        bne     @compare

        ldy     position
        lda     sorted,y
        beq     @done
        iny
        iny
        sty     position
        tax
        dec     waits,x
        ldy     #<EDGE_BYTES
        beq     @place
@release:
        cmp     leader,y
        bne     @other
        ldx     follower,y
        dec     waits,x
@other: dey
        dey
        bne     @release
        bra     @place
@done:  rts
.endproc
