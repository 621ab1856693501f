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
        bne     held
        pla
whose:  lda     qp_current
        beq     fast
        and     #QP_THREADS - 1
        tax
        inx
        jmp     qp_choose
fast:   jsr     qp_fast_end
        bra     whose
held:   plp
        rts
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_yield
        qp_marks_end
