; C entry points.

        .include "private.inc"

        .export _qp_wait
.proc _qp_wait
        c_status_lean qp_wait
.endproc

        .export _qp_signal
.proc _qp_signal
        c_status qp_signal
.endproc
