; Two normal threads that hand a baton to each other, so that every switch is a thread blocking.

        .include "qp_thread.inc"
        .include "../worker.inc"
        .export _main

        .zeropage
lead:   .res    1                       ; main's laps less the other's

        .data
to_main:   qp_semaphore 0
to_second: qp_semaphore 0

        .rodata
second_thread:
        qp_thread 2, second, QP_NORMAL, 16

        .code

.proc _main
        stz     lead
        call_with qp_thread_start, second_thread
lap:    inc     lead
        call_with qp_signal, to_second
        call_with qp_wait, to_main
        lda     lead
        fail_unless_equal "the other thread did not run once"
        jmp     lap
.endproc

.proc second
        call_with qp_wait, to_second
        dec     lead
        call_with qp_signal, to_main
        bra     second
.endproc
