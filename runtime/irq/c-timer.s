; The C entry point.

        .include "private.inc"

        .export _qp_irq_timer
.proc _qp_irq_timer
        c_status_y qp_irq_timer
.endproc
