; The C entry point.

        .include "private.inc"

        .export _qp_irq_call
.proc _qp_irq_call
        c_status_y qp_irq_call
.endproc
