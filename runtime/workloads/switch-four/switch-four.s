; Four assembly threads, pre-empted, with the vertical blank served too. With SLOTS or FAST_SLOTS
; defined, they share the time by a table.

        .include "lynx.inc"
        .include "qp_thread.inc"
        .include "../worker.inc"
        .export _main

        .bss
stale:  .res    5                       ; by thread, then the vertical blank

        .rodata
slots:  .byte   1, 1, 2, 1, 3, 4, 0
second_thread:
        qp_thread 2, second, QP_NORMAL, 24
third_thread:
        qp_thread 3, third, QP_NORMAL, 24
fourth_thread:
        qp_thread 4, fourth, QP_NORMAL, 24

        .code

.proc _main
        ldy     #QP_IRQ_BLANK
        call_with qp_irq_set, blank
        call_with qp_thread_start, second_thread
        call_with qp_thread_start, third_thread
        call_with qp_thread_start, fourth_thread
        preempt_at_100_hz
        lda     #$80
        tsb     VTIMCTLA
    .ifdef SLOTS
        call_with qp_slots, slots
    .endif
    .ifdef FAST_SLOTS
        call_with qp_fast_slots, slots
    .endif
        worker  $11, stale, stale + 1
.endproc

.proc second
        worker  $22, stale + 1, stale + 2
.endproc

.proc third
        worker  $33, stale + 2, stale + 3
.endproc

.proc fourth
        worker  $44, stale + 3, stale + 4
.endproc

.proc blank
        stz     stale + 4
        jmp     qp_irq_return
.endproc
