; Main and a handler both use one DEVICE. With SAFE, main holds interrupts off meanwhile.
;   0 math    1 the cart    2 a draw, paused    3 a sprite block that main writes and the handler draws
;   4 a stream from the cart that only the handler reads, for either of two timers
        .include "guest.inc"
        .zeropage
number: .res    1
        lynx_start
        poke_word $FFFE, handler
        poke_word VIDBAS, $2000
        poke    SUZYBUSEN, 1
        poke    TIM1BKUP, 250
        poke    TIM1CTLA, $9A
.if DEVICE = 4
        poke    TIM3BKUP, 170
        poke    TIM3CTLA, $9A
.endif
        cli
again:
.if SAFE .and DEVICE <> 2
        sei
.endif
.if DEVICE = 0
        jsr     multiply
.elseif DEVICE = 1
        lda     #3
        jsr     load
.elseif DEVICE = 2
        poke_word SCBNEXT, large
        jsr     draw
.else
        lda     #5
        sta     small+7
        nop
        nop
        sta     small+9
.endif
        cli
        nop
        jmp     again

.proc handler
        pha
        phx
        poke    INTRST, 2 + 8
.if ::DEVICE = 0
        jsr     multiply
.elseif ::DEVICE = 4
        lda     RCART0
        inc     number
        lda     number
        and     #3
        bne     :+
        jsr     load
:
.elseif ::DEVICE = 1
        lda     #7
        jsr     load
.elseif ::DEVICE = 2
    .if .not ::SAFE
        jsr     multiply
    .endif
.else
        poke_word SCBNEXT, small
        jsr     draw
.endif
        plx
        pla
        rti
.endproc

.proc multiply
        poke_word MATHD, 300
        poke_word MATHB, 7
:       bit     SPRSYS
        bmi     :-
        lda     MATHH
        rts
.endproc

.proc load
        ldx     #8
:       asl     a
        pha
        lda     #0
        rol     a
        asl     a
        sta     IODAT
        poke    SYSCTL1, 3
        poke    SYSCTL1, 2
        pla
        dex
        bne     :-
        ldx     #20
:       lda     RCART0
        dex
        bne     :-
        rts
.endproc

.proc draw
        run_suzy
        rts
.endproc

.macro block width, height
        .byte   $01, $90, $20
        .word   0, pixel, 0, 0, width, height
        .res    8, $11
.endmacro

large:  block   $A000, $6600
small:  block   $0100, $0100
pixel:  .byte   2, $80, 0
