        .include "private.inc"

; Pre-empts on timer 3, which counts timer 1, at 30 Hz. Returns a status. Clobbers A, X and Y.
.proc qp_preempt_default
        ldy     #3
        qp_load_rate 30
        jmp     qp_preempt
.endproc
