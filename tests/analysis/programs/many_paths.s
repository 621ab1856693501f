; Each routine calls both of the next level, so there are 2^18 - 2 calling contexts.
        .include "guest.inc"
LEVELS = 17

        jsr     a0
        jsr     b0
        halt

.repeat LEVELS, level
    .repeat 2, side
        .export .ident(.sprintf("%c%d", 'a' + side, level))
.ident(.sprintf("%c%d", 'a' + side, level)):
        .if level < LEVELS - 1
        jsr     .ident(.sprintf("a%d", level + 1))      ; 6
        jsr     .ident(.sprintf("b%d", level + 1))      ; 6
        .endif
        rts                                             ; 6
    .endrepeat
.endrepeat
