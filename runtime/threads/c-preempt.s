; The C entry point.

        .include "private.inc"

        .export _qp_preempt
.proc _qp_preempt
        c_status_y qp_preempt
.endproc
