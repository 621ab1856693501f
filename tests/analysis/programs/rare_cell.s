; Main keeps a value in ptr1 over YIELDS yields, and the other thread overwrites it.
        .include "guest.inc"
        .zeropage
sp:     .res    8
ptr1:   .res    18
other:  .res    1
        .code
        rts_frame $7F, second, other
        poke    ptr1, 1
        ldy     #YIELDS
:       jsr     yield
        dey
        bne     :-
        lda     ptr1
        halt

second: inc     ptr1
:       jsr     yield
        bra     :-

yield:  swap_stacks other
