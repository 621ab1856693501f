        .include "private.inc"

        .export _qp_yield := qp_yield

        .data

; Gives the rest of the slot to the next thread of the caller's class that can run. Does nothing in
; a critical section. Clobbers A, X and Y.
.proc qp_yield
        php
        sei
.endproc
qp_yield_hook:
        jmp     qp_yield_slowly

        .code

.proc qp_yield_slowly
        lda     qp_hold
        beq     :+
        plp
        rts
:       pla
        jsr     qp_fast_end
        lda     qp_current
        jmp     qp_suspend_after
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_yield
        qp_marks_end
