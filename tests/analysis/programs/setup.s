; A long set-up run of `job`, then runs of 10, 20 and 60 cycles.
        .include "guest.inc"
        ldy     #201
        jsr     job
measured:
        ldy     #1
        jsr     job
        ldy     #3
        jsr     job
        ldy     #11
        jsr     job
        halt

job:    dey                     ; 5 a pass, less 1
        bne     job
        rts                     ; 6
