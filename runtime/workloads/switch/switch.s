; Two assembly threads, pre-empted. With SHARED defined, the vertical blank is served too.

        .include "lynx.inc"
        .include "qp_thread.inc"
        .include "../worker.inc"
        .export _main

        .bss
stale:  .res    2

        .rodata
second_thread:
        qp_thread 2, second, QP_NORMAL, QP_CONTEXT_BYTES

        .code

.proc _main
    .ifdef SHARED
        ldy     #QP_IRQ_BLANK
        call_with qp_irq_set, qp_irq_return
        lda     #$80
        tsb     VTIMCTLA
    .endif
        call_with qp_thread_start, second_thread
        preempt_at_100_hz
        worker  $11, stale, stale + 1
.endproc

.proc second
        worker  $22, stale + 1, stale
.endproc
