; The C entry point.

        .include "private.inc"

        .export _qp_thread_sleep
.proc _qp_thread_sleep
        c_status_lean qp_thread_sleep
.endproc
