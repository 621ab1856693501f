; Main has the math unit to itself for 256 products. In the next, a handler uses it at one POINT:
;   0 among the operands    1 before the result is read    2 between two bytes of the result
        .include "guest.inc"

.macro product point
        poke_word MATHD, 300
        intrude_if point = 0
        poke_word MATHB, 7
:       bit     SPRSYS
        bmi     :-
        intrude_if point = 1
        lda     MATHH
        intrude_if point = 2
        lda     MATHH+1
.endmacro

.macro intrude_if condition
    .if condition
        brk
        nop
    .endif
.endmacro

        lynx_start
        poke_word $FFFE, handler
        ldx     #0
again:  product -1
        dex
        bne     again
        product POINT
        product -1
done:   bra     done

handler:
        product -1
        rti
