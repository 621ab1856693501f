; Making and measuring free space.

        .include "heap.inc"

        .code

; Frees from qp_heap_hole up to qp_heap_block, by lowering the top if it can.
.proc qp_heap_give_back
        jsr     qp_heap_at_top
        bne     :+
        copy16  qp_heap_top, qp_heap_hole
        rts
:       lda     qp_heap_block
        ldx     qp_heap_block+1
.endproc
        .assert * = qp_heap_mark_hole, error

; Makes a free block from qp_heap_hole up to AX, which is 0 or at least 4 bytes further on.
.proc qp_heap_mark_hole
        cmp     qp_heap_hole
        bne     :+
        cpx     qp_heap_hole+1
        beq     done
:       ldy     #plain::next
        sta     (qp_heap_hole),y
        iny
        txa
        sta     (qp_heap_hole),y
        ldy     #plain::owner + 1
        lda     #RELEASED
        sta     (qp_heap_hole),y
done:   rts
.endproc

; Sets qp_heap_place to the first address from qp_heap_hole on that aligns the data behind a header
; of A bytes to mask X, and leaves either no gap or one that can hold a free block.
.proc qp_heap_align_place
        stx     qp_heap_place
        ldy     qp_heap_hole+1
        clc
        adc     qp_heap_hole
        dec     a
        eor     #$FF
        and     qp_heap_place
        beq     gap
widen:  cmp     #.sizeof(plain)
        bcs     gap
        sec
        adc     qp_heap_place
        bcc     widen
        iny
gap:    clc
        adc     qp_heap_hole
        sta     qp_heap_place
        bcc     :+
        iny
:       sty     qp_heap_place+1
        rts
.endproc

; Ends the block at qp_heap_place at qp_heap_stop.
.proc qp_heap_link
        ldy     #plain::next
        lda     qp_heap_stop
        sta     (qp_heap_place),y
        iny
        lda     qp_heap_stop+1
        sta     (qp_heap_place),y
        rts
.endproc
