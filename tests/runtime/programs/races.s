; A scene that uses every call of the scheduler, for a test that interrupts it at each instruction.
; It counts what it gives and what it takes. Defines:
;   OPTION   0 for the ordinary scheduler, 1 for qp_fast_pair, 2 for qp_fast_slots, 3 for qp_slots,
;            4 for qp_fast_c_pair
;   IN_C     the threads each have their own cc65 zero page, and check it
;   TICK     timer 1 is the tick
;   SOURCES  timer 5 has a handler, timer 7 signals the urgent thread, and the vertical blank is waited for

        .include "lynx.inc"
        .include "qp_suzy.inc"
        .include "../../../runtime/workloads/verdict.inc"
        .export _main

ROUNDS = 2

.macro with routine, object
        lda     #<(object)
        ldx     #>(object)
        jsr     routine
.endmacro

.macro must routine, object
        with    routine, object
        jsr     expect_ok
.endmacro

; Counts a call that succeeds.
.macro tally counter
        bne     :+
        inc     counter
:
.endmacro

; With IN_C, puts a value in the first and the last cell that a call keeps in assembly, or checks it.
.macro mark_cells value
    .if ::IN_C
        lda     #value
        sta     ptr1
        sta     regbank + regbanksize - 1
    .endif
.endmacro

.macro check_cells value
    .if ::IN_C
        lda     #value
        jsr     expect_cells
    .endif
.endmacro

    .if IN_C
start = qp_c_thread_start
    .else
start = qp_thread_start
    .endif

        .bss
beats:      .tag QpSemaphore
tokens:     .tag QpSemaphore
done:       .tag QpSemaphore
lock:       .tag QpLock
beat_lock:  .tag QpLock
beats_given:    .res 1
beats_taken:    .res 1
tokens_given:   .res 1
tokens_taken:   .res 1
letters_given:  .res 1
letters_taken:  .res 1
handled:        .res 1
in_critical:    .res 1                  ; each of these two gains 1 a round in each thread
in_lock:        .res 1
sent:           .res 1
received:       .res 1

        .data
pipe:   qp_messages 1
letters: qp_messages 2

        .rodata
slots:  .byte   1, 2, 2, 0
second_thread:
        qp_thread 2, second, QP_NORMAL, 48, 2
urgent_thread:
        qp_thread 3, urgent, QP_URGENT, 48, 3
background_thread:
        qp_thread 4, background, QP_BACKGROUND, 48, 4

        .code

.proc _main
    .if ::SOURCES
        stz     VTIMCTLA                ; every interrupt is raised by hand
        ldy     #5
        must    qp_irq_call, handler
        ldy     #7
        must    qp_irq_signal, beats
    .endif
    .if ::TICK
        ldy     #1
        must    qp_preempt, $06FF
        stz     TIM1CTLA
    .endif
.endproc

scene:  must    start, second_thread
        must    start, urgent_thread
        must    start, background_thread
    .if OPTION = 1
        jsr     qp_fast_pair
    .elseif OPTION = 2
        must    qp_fast_slots, slots
    .elseif OPTION = 3
        must    qp_slots, slots
    .elseif OPTION = 4
        jsr     qp_fast_c_pair
    .endif
    .repeat ROUNDS
        jsr     round
        mark_cells 1
        jsr     send_next
        jsr     send_next
        check_cells 1
    .endrepeat
    .if SOURCES
        jsr     qp_wait_blank
        jsr     expect_ok
    .endif
        must    qp_wait, done
ending: nop
        nop
finished:
        bra     finished

.proc second
    .repeat ::ROUNDS
        jsr     round
        mark_cells 2
        jsr     receive_next
        jsr     receive_next
        check_cells 2
    .endrepeat
    .if ::TICK
        must    qp_thread_sleep, 2
    .endif
        must    qp_lock, lock
        must    qp_unlock, lock
        check_cells 2
        must    qp_signal, done
        rts
.endproc

.proc urgent
        mark_cells 3
        must    qp_wait, beats
        must    qp_lock, beat_lock
        inc     beats_taken
        must    qp_unlock, beat_lock
        check_cells 3
        jmp     urgent
.endproc

; Supplies the interrupts that the others are waiting for, and meanwhile has the locks that they want.
.proc background
        mark_cells 4
        must    qp_lock, lock
        must    qp_lock, beat_lock
        lda     #::TICK * TIMER1_INTERRUPT | ::SOURCES * VBL_INTERRUPT
        sta     INTSET
        nop
        must    qp_unlock, beat_lock
        must    qp_unlock, lock
        check_cells 4
        jmp     background
.endproc

.proc round
        jsr     qp_yield
        lda     #$5A
        tax
        tay
        sec
        jsr     qp_critical_enter
        pha
        lda     in_critical
        inc     a
        sta     in_critical
        pla
        jsr     qp_critical_leave
        bcc     damaged
        cmp     #$5A
        bne     damaged
        cpx     #$5A
        bne     damaged
        cpy     #$5A
        bne     damaged

        must    qp_lock, lock
        lda     in_lock
        pha
        jsr     qp_yield
        pla
        inc     a
        sta     in_lock
        must    qp_unlock, lock
        jsr     qp_yield
        jmp     exchange

damaged:
        lda     #1
        fail_unless_equal "a register changed"
.endproc

handler:
        inc     handled

; The calls that a handler may make.
.proc exchange
        must    qp_signal, beats
        inc     beats_given
        with    qp_try_wait, tokens
        tally   tokens_taken
        must    qp_signal, tokens
        inc     tokens_given
        lda     #$34
        ldx     #$12
        qp_try_send letters
        tally   letters_given
        with    qp_try_receive, letters
        bne     done
        inc     letters_taken
        cpx     #$34
        bne     :+
        cpy     #$12
:       fail_unless_equal "a letter is damaged"
done:   rts
.endproc

.proc send_next
        inc     sent
        lda     sent
        tax
        qp_send pipe
.endproc

.proc expect_ok
        fail_unless_equal "a call failed"
        rts
.endproc

.proc expect_cells
        cmp     ptr1
        bne     :+
        cmp     regbank + regbanksize - 1
:       fail_unless_equal "a thread has another's zero page"
        rts
.endproc

.proc receive_next
        must    qp_receive, pipe
        inc     received
        cpx     received
        bne     :+
        cpy     received
:       fail_unless_equal "a message is out of order"
        rts
.endproc
