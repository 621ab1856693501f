; The C entry point.

        .include "private.inc"

        .export _qp_fast_slots
.proc _qp_fast_slots
        c_status qp_fast_slots
.endproc
