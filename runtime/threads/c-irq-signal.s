; The C entry point.

        .include "private.inc"

        .export _qp_irq_signal
.proc _qp_irq_signal
        c_status_y qp_irq_signal
.endproc
