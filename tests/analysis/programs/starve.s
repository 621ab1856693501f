; Posts a job, and is busy for about ROUNDS / 4 million cycles before it runs it.
        .include "guest.inc"
        .zeropage
left:   .res    1
        .code
post:   poke    left, ROUNDS
        jsr     hog
dispatch:
        jsr     job
        halt

hog:    ldy     #250
:       spend   996
        dey
        bne     :-
        dec     left
        bne     hog
        rts

job:    rts
