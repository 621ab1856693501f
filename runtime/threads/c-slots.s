; The C entry point.

        .include "private.inc"

        .export _qp_slots
.proc _qp_slots
        c_status qp_slots
.endproc
