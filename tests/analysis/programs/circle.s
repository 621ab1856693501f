; A handler calls two unnamed routines in turn, through one indirect JMP, and then acknowledges.
; The first lets interrupts in. With MENDED=1 the nested interrupt goes on to the second routine;
; otherwise it calls the first again, which sees that it is busy.
        .include "guest.inc"
        lynx_start
        .zeropage
busy:   .res    1
        .code
        poke_word $FFFE, handler
        stz     busy
        poke    TIM1BKUP, 250
        poke    TIM1CTLA, $9A
        cli
again:  nop
        jmp     again

handler:
        pha
        phx
        ldx     #0
.if MENDED
        ldx     busy
.endif
        jsr     call
        poke    INTRST, 2
        plx
        pla
        rti

call:   jmp     (table,x)
table:  .word   first, second

first:  lda     #2
        tsb     busy
        bne     :+
        cli
        nop
        nop
        sei
        stz     busy
:       rts

second: rts
