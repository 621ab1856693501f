; Handlers that count their calls. With INTERRUPTORS, also three of cc65's kind: for timer 6, for the
; vertical blank, and one for timer 7 that clears the I flag as cc65's sound driver does.

        .include "lynx.inc"
        .include "qp_irq.inc"
        .export _main
        .forceimport qp_irq_set_first, qp_irq_call, qp_irq_timer

        .bss
tallies: .res    8                       ; by source: calls of its handler
seen:   .res    8                       ; ... and times that an interruptor found it pending
depth:  .res    1

        .code

_main:  bra     _main

; Raises the sources in A.
raise:  sta     INTSET
    .repeat 10                          ; one instruction runs between two interrupts
        nop
    .endrepeat
        rts

    .repeat 8, source
.ident(.sprintf("bare%d", source)):
        inc     tallies + source
        jmp     qp_irq_return
    .endrepeat

subroutine:
        txa
        lsr     a
        tax
        inc     tallies,x
        ldy     #$EE
        rts

    .ifdef INTERRUPTORS
.macro poll source
        lda     INTSET
        and     #1 << source
        beq     :+
        inc     seen + source
.endmacro

        .interruptor claimer, 20
claimer:
        poll    6
        sec                             ; "handled", which must not hide other sources
:       rts

        .interruptor nester, 10
nester: poll    7
        inc     depth
        cli
        ldx     #5
delay:  dex
        bne     delay
        sei
        dec     depth
:       rts

        .interruptor clock, 2
clock:  poll    2
:       rts
    .endif
