; Main starts `worker` four times. It yields once, and then returns to `leave`.
        .include "guest.inc"
        .zeropage
other:  .res    1
        .code
        allow_ticks
        ldy     #4
again:  poke_word $17E, leave - 1
        rts_frame $7D, worker, other
        jsr     yield
        jsr     yield
        dey
        bne     again
        halt

worker: spend   11
        jsr     yield
        spend   21
        rts                     ; 6

leave:  ldx     #$1F            ; 2, by way of a kernel stack
        txs                     ; 2
        jsr     pick            ; 17
        txs                     ; 2
        rts                     ; 6: 29

pick:   nop
        ldx     other
        rts

yield:  swap_stacks other       ; 24
