; The C entry point.

        .include "private.inc"

        .export _qp_wait_tgi
.proc _qp_wait_tgi
        c_status_lean qp_wait_tgi
.endproc
