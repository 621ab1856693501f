        .include "private.inc"

; Takes one from the semaphore at AX, or returns QP_EMPTY. Clobbers A and Y.
.proc qp_try_wait
        enter_with_object
        ldy     #QpSemaphore::count
        lda     (qp_object),y
        beq     empty
        dec     a
        sta     (qp_object),y
        plp
        lda     #QP_OK
        rts
empty:  plp
        lda     #QP_EMPTY
        rts
.endproc
