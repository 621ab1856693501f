; The cost of posting. `post_inline` and `post_call` are one post and an RTS each.

        .include "qp_queue.inc"
        .include "../verdict.inc"

        .export _main

ROUNDS = 200

        qp_queue 4
        qp_idle qp_exit

        .bss
sum:    .res    2
round:  .res    1

        .code
.proc _main
@round: inc     round
        lda     round
        ldx     #0
        jsr     post_inline
        lda     round
        ldx     #1
        jsr     post_call
        jsr     qp_run
        lda     round
        cmp     #ROUNDS
        bne     @round
        expect_word sum, ROUNDS * (ROUNDS + 1) + ROUNDS * $100, "a job or its argument was lost"
        pass
.endproc

.proc post_inline
        qp_post_inline #add
        rts
.endproc

.proc post_call
        qp_post #add
        rts
.endproc

.proc add
        clc
        adc     sum
        sta     sum
        txa
        adc     sum+1
        sta     sum+1
        rts
.endproc
