; The C entry point.

        .include "private.inc"

        .export _qp_thread_start
.proc _qp_thread_start
        c_status qp_thread_start
.endproc
