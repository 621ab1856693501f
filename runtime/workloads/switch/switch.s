; Two assembly threads, pre-empted. With ORDINARY defined, by the scheduler and not its fast pair.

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
        call_with qp_thread_start, second_thread
        preempt_at_100_hz
    .ifndef ORDINARY
        jsr     qp_fast_pair
    .endif
        worker  $11, stale, stale + 1
.endproc

.proc second
        worker  $22, stale + 1, stale
.endproc
