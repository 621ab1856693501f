; The way from an interrupt to its handler: for a source that is put first and four others, or with
; ALL defined for all eight sources. Each is raised alone. A handler takes 23 cycles with its return.

        .include "lynx.inc"
        .include "qp_irq.inc"
        .include "../worker.inc"
        .export _main

    .ifdef ALL
SOURCES = $FF
    .else
SOURCES = TIMER0_INTERRUPT | TIMER1_INTERRUPT | TIMER2_INTERRUPT | TIMER3_INTERRUPT | TIMER7_INTERRUPT
    .endif

        qp_irq_without_interruptors

        .zeropage
served: .res    8
rounds: .res    1

        .code

    .repeat 8, source
.ident(.sprintf("handler%d", source)):
        inc     served + source
        jmp     qp_irq_return
    .endrepeat

.proc _main
        stz     rounds
    .repeat 8, source
      .if ::SOURCES & 1 << source
        stz     served + source
        ldy     #source
        call_with qp_irq_set, .ident(.sprintf("handler%d", source))
      .endif
    .endrepeat
    .ifndef ALL
        ldy     #1
        call_with qp_irq_set_first, handler1
    .endif

round:  inc     rounds
    .repeat 8, source
      .if ::SOURCES & 1 << source
        lda     #1 << source
        sta     INTSET
        nop
        lda     served + source
        cmp     rounds
        fail_unless_equal "a handler did not run exactly once"
      .endif
    .endrepeat
        jmp     round
.endproc
