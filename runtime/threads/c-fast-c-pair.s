; The C entry point.

        .include "private.inc"

        .export _qp_fast_c_pair
.proc _qp_fast_c_pair
        c_status qp_fast_c_pair
.endproc
