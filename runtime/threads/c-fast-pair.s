; The C entry point.

        .include "private.inc"

        .export _qp_fast_pair
.proc _qp_fast_pair
        c_status qp_fast_pair
.endproc
