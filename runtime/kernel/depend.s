        .include "kernel.inc"

; Slots, until the sort.
first  = qp_kernel_task
second = qp_kernel_task + 1

; Makes the task whose id is Y run after task AX.
; Out: QP_OK; or, with nothing changed, QP_NOT_FOUND, QP_CYCLE or QP_FULL.
.proc qp_task_depend
        jsr     qp_kernel_locate
        beq     @unknown
        stx     first
        cpy     #<(TABLE_SIZE / 2)
        bcs     @unknown
        tya
        asl
        tay
        sty     second
        lda     state,y
        beq     @unknown

        ldx     #0                      ; will be a free dependency
        ldy     #<EDGE_BYTES
        beq     @searched
@each:  lda     follower,y
        bne     @used
        tya
        tax
        bra     @next
@used:  cmp     second
        bne     @next
        lda     leader,y
        eor     first
        beq     @status                 ; there already
@next:  dey
        dey
        bne     @each
@searched:
        lda     #QP_FULL
        cpx     #0
        beq     @status

        lda     first
        sta     leader,x
        lda     second
        sta     follower,x
        phx
        jsr     qp_kernel_sort
        plx
        ldy     follower,x
        lda     waits,y
        inc                             ; QP_OK if it was placed
        beq     @status
        stz     leader,x
        stz     follower,x
        jsr     qp_kernel_sort
        lda     #QP_CYCLE
        bra     @status
@unknown:
        lda     #QP_NOT_FOUND
@status:
        jmp     qp_kernel_status
.endproc
