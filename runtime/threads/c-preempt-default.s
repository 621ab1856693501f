; The C entry point.

        .include "private.inc"

        .export _qp_preempt_default
.proc _qp_preempt_default
        c_status qp_preempt_default
.endproc
