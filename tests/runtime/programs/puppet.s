; Four threads that do as the test says. Each stops at `ask`, calls `routine` with the registers in
; `arguments`, and leaves what came back in `results`.

        .include "lynx.inc"
        .include "qp_suzy.inc"
        .export _main

        .forceimport qp_thread_start, qp_c_thread_start, qp_thread_plain, qp_thread_sleep
        .forceimport qp_yield, qp_preempt_default, qp_fast_pair, qp_fast_c_pair, qp_fast_slots
        .forceimport qp_irq_call, qp_irq_set_first, qp_critical_leave, qp_try_wait
        .forceimport qp_lock, qp_draw, qp_multiply_start, qp_irq_signal
        qp_c_context 2
        qp_c_context 3
        qp_c_context 4
    .ifdef EVERYTHING
        .forceimport qp_wait_blank, qp_wait_tgi, _qp_irq_set, _qp_irq_timer, _qp_send, _qp_wait
        .forceimport _qp_multiply_start
    .endif

        .bss
who:        .res 1
routine:    .res 2
arguments:  .res 3
results:    .res 4                      ; A, X, Y and P
handled:    .res 1                      ; the status that the last handler got
semaphores: .res 2 * .sizeof(QpSemaphore)
target:     .res 2                      ; the semaphore that `signaller` signals
lock:       .tag QpLock
thread:     .tag QpThread
table:      .res 256
scratch:    .res 16

        .data
sprite: .byte   0, $04, 0, 0, 0         ; skipped, and the last of its chain
queue:  qp_messages 2
wide:   qp_messages QP_MAX_MESSAGES

        .code

    .repeat QP_THREADS, i
.ident(.sprintf("entry%d", i + 1)):
        lda     #i + 1
        bra     puppet
    .endrepeat
_main = entry1

puppet: pha
again:  pla
        pha
        sta     who
ask:    lda     arguments
        ldx     arguments + 1
        ldy     arguments + 2
        jsr     call
        php
        sta     results
        stx     results + 1
        sty     results + 2
        pla
        sta     results + 3
        bra     again

call:   jmp     (routine)

; Ends the thread by returning from its entry.
return: pla
        pla
        pla
nothing:
        rts

; Raises the sources in A.
raise:  sta     INTSET
        nop
        rts

signaller:
        lda     target
        ldx     target + 1
        jsr     qp_signal
        sta     handled
        rts

waiter: lda     target
        ldx     target + 1
        jsr     qp_wait
        sta     handled
        rts

; A handler that lets source 5 in, and notes who is running afterwards.
nester: qp_irq_nest
        lda     #TIMER5_INTERRUPT
        jsr     raise
        qp_irq_unnest
        lda     who
        sta     scratch
        jmp     qp_irq_return

send_word:
        qp_send queue
        rts
try_send:
        qp_try_send queue
        rts
send_wide:
        qp_try_send wide
        rts

; A thread that needs no stack of its own.
counter:
        inc     scratch
        bne     counter
        inc     scratch + 1
        bra     counter
