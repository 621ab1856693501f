; C entry points.

        .include "private.inc"

        .export _qp_draw
.proc _qp_draw
        c_status qp_draw
.endproc

        .export _qp_draw_buffer
.proc _qp_draw_buffer
        c_status qp_draw_buffer
.endproc
