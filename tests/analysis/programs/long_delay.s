; A post that is dispatched only after 40 x 256 interrupts of 7 + 5 + 3 + 6 cycles, or 4 more.
        .include "guest.inc"
        .zeropage
ticks:  .res    2
        .code
        poke_word $FFFE, handler
        cli
post:   nop
wait:   lda     ticks+1
        cmp     #40
        bcc     wait
serve:  jsr     job
        halt

job:    rts

handler:
        inc     ticks
        bne     :+
        inc     ticks+1
:       rti
