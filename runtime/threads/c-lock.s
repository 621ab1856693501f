; C entry points.

        .include "private.inc"

        .export _qp_lock
.proc _qp_lock
        c_status qp_lock
.endproc

        .export _qp_unlock
.proc _qp_unlock
        c_status qp_unlock
.endproc
