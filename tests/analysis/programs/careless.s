; A Lynx program for each FAULT of a handler. MENDED=1 puts it right.
;   0 it lets interrupts in before it has acknowledged its own
;   1 it uses cc65's ptr1
;   2 it draws a block that it wrote for its first 128 runs, and that main then writes
;   3 it stores where Suzy's registers are; mended, she is mapped out
;   4 none, but main sends the EEPROM two writes; mended, it waits between them
;   5 it is slow, and acknowledges three timers at its end; mended, it takes those that it has seen
;   6 it lets interrupts in at once, and so is entered again without end
        .include "guest.inc"
        lynx_start
        .zeropage
sp:     .res    8
ptr1:   .res    18
runs:   .res    1
        .code

.macro send bits, count
        jsr     select
    .repeat count, i
        lda     #(((bits) >> (count - 1 - i)) & 1) << 4
        jsr     clock
    .endrepeat
.endmacro

        poke_word $FFFE, handler
        poke_word VIDBAS, $2000
        poke    SUZYBUSEN, 1
        stz     runs
.if FAULT = 3
        poke    $FFF9, $0C + MENDED
.elseif FAULT = 4
        poke    IODAT - 1, $1A
        send    %100110000, 9
        send    %101000000 << 16 | 1, 25
    .if MENDED
        jsr     select
        poke    IODAT - 1, $0A
        lda     #$10
:       bit     IODAT
        beq     :-
        poke    IODAT - 1, $1A
    .endif
        send    %101000001 << 16 | 2, 25
.endif
.if FAULT = 5
        poke    TIM3BKUP, 199
        poke    TIM3CTLA, $98
        poke    TIM3BKUP + 8, 210
        poke    TIM3CTLA + 8, $9B
.endif
        poke    TIM1BKUP, 250
        poke    TIM1CTLA, $9A
        cli
.if FAULT = 2
:       bit     runs
        bpl     :-
.endif

again:
.if FAULT = 1
        poke_word ptr1, pixel
        lda     (ptr1)
.elseif FAULT = 2
    .if MENDED
        sei
    .endif
        sta     block + 7
        nop
        sta     block + 9
        cli
.elseif FAULT = 3
        poke_word MATHD, 3
        poke_word MATHB, 7
        lda     MATHH
.endif
        nop
        jmp     again

handler:
        pha
.if FAULT = 0 .and MENDED = 0
        lda     runs
        bne     :+
        inc     runs
        cli
        nop
        nop
        sei
        stz     runs
:
.endif
.if FAULT = 5 .and MENDED
        lda     INTSET
        sta     INTRST
        beq     *
.elseif FAULT = 5
        spend   501
        poke    INTRST, $FF
.else
    .if FAULT = 6 .and MENDED = 0
        cli
        nop
    .endif
        poke    INTRST, 2
.endif
.if FAULT = 0 .and MENDED
        cli
        nop
.elseif FAULT = 1
    .if MENDED
        lda     ptr1
        pha
    .endif
        poke    ptr1, 1
    .if MENDED
        pla
        sta     ptr1
    .endif
.elseif FAULT = 2
        bit     runs
        bmi     :+
        stz     block + 7
        inc     runs
:       poke_word SCBNEXT, block
        run_suzy
.elseif FAULT = 3
        sta     MATHD + $1A
.endif
        pla
        rti

select: poke    SYSCTL1, 3
        poke    SYSCTL1, 2
        ldx     #128
:       bit     RCART0
        dex
        bne     :-
        rts

clock:  sta     IODAT
    .repeat 4
        bit     RCART0
    .endrepeat
        rts

block:  .byte   $01, $90, $20
        .word   0, pixel, 0, 0, $100, $100
        .res    8, $11
pixel:  .byte   2, $80, 0
