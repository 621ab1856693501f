; Two assembly threads that take turns by yielding. With PREEMPT defined, a tick runs as well.
; With PAIR, they take that option.

        .include "qp_thread.inc"
        .include "../worker.inc"
        .export _main

        .zeropage
last:   .res    1                       ; the thread that ran last
repeats: .res   1

        .rodata
second_thread:
        qp_thread 2, second, QP_NORMAL, 16

        .code

; Yields for ever, with its number on the stack. A tick may hand the turn straight back, and so
; may the next one if the first came late.
.macro take_turns number
        .local  turn, changed
turn:   lda     #number
        pha
        jsr     qp_yield
        pla
        cmp     #number
        fail_unless_equal "a thread came back on the wrong stack"
        cmp     last
        sta     last
        bne     changed
        inc     repeats
        lda     repeats
        and     #<~(ALLOWED_REPEATS)
        fail_unless_equal "a yield did not switch"
        jmp     turn
changed:
        stz     repeats
        jmp     turn
.endmacro

    .ifdef PREEMPT
ALLOWED_REPEATS = 3
    .else
ALLOWED_REPEATS = 0
    .endif

.proc _main
        stz     last
        stz     repeats
        call_with qp_thread_start, second_thread
    .ifdef PREEMPT
        preempt_at_100_hz
    .endif
    .ifdef PAIR
        jsr     qp_fast_pair
    .endif
        jsr     qp_yield
steady: take_turns 1
.endproc

.proc second
        take_turns 2
.endproc
