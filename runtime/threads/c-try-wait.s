; The C entry point.

        .include "private.inc"

        .export _qp_try_wait
.proc _qp_try_wait
        c_status qp_try_wait
.endproc
