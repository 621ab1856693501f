; C entry points.

        .include "private.inc"

        .export _qp_wait_blank
.proc _qp_wait_blank
        c_status_lean qp_wait_blank
.endproc

        .export _qp_wait_swap
.proc _qp_wait_swap
        c_status_lean qp_wait_swap
.endproc
