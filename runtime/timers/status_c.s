        .include "timers.inc"

; Out: AX = QP_INVALID if carry is set, else QP_OK.
.proc qp_timer_status
        lda     #QP_OK
        tax
        bcc     @done
        lda     #QP_INVALID
@done:  rts
.endproc
