; A switcher that, from its third call on, first waits for 4,096 interrupts.
        .include "guest.inc"
        .zeropage
other:  .res    1
ticks:  .res    2
wanted: .res    1
        .code
        poke_word $FFFE, handler
        rts_frame $7F, second, other
        cli
        jsr     block
        poke    wanted, 16
        jsr     block
        jsr     block
        halt

second: jsr     block
        bra     second

block:  stz     ticks
        stz     ticks+1
:       lda     ticks+1
        cmp     wanted
        bcc     :-
        lda     other
        tsx
        stx     other
        tax
        txs
        rts

handler:
        inc     ticks
        bne     :+
        inc     ticks+1
:       rti
