; A 16-bit xorshift generator (shifts 7, 9 and 8), which visits every value but 0.

        .include "qp_queue.inc"

        .export _qp_random := qp_random, qp_random_state := state
        .export _qp_random_stir := qp_random_stir

        .data
state:  .word   1

        .code

; Out: AX = the next value. Stack 2. Not for interrupts. 56 cycles.
.proc qp_random
        lda     state+1
        lsr
        lda     state
        ror
        eor     state+1
        tax                             ; the high byte of x ^= x << 7; carry is the low byte's bit
        ror
        eor     state                   ; the rest of that, and x ^= x >> 9
        sta     state
        txa
        eor     state                   ; x ^= x << 8
        sta     state+1
        tax
        lda     state
        rts
.endproc

qp_random_stir := qp_random
