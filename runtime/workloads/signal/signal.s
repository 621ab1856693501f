; A thread signals a semaphore, and the urgent thread that waits on it runs.

        .include "qp_thread.inc"
        .include "../worker.inc"
        .export _main

        .zeropage
sent:   .res    1
received: .res  1

        .data
ready:  qp_semaphore 0

        .rodata
waiter_thread:
        qp_thread 2, waiter, QP_URGENT, 16

        .code

.proc _main
        stz     sent
        stz     received
        call_with qp_thread_start, waiter_thread
steady: inc     sent
        call_with qp_signal, ready
        lda     sent
        cmp     received
        fail_unless_equal "the waiter did not run at once"
        bra     steady
.endproc

.proc waiter
        call_with qp_wait, ready
        inc     received
        bra     waiter
.endproc
