; Seeding the generator.

        .include "qp_queue.inc"

        .import qp_random_state
        .export _qp_random_seed := qp_random_seed

; In: AX = the seed; 0 counts as 1. Clobbers A. Stack 2. Not for interrupts. 27 cycles.
.proc qp_random_seed
        sta     qp_random_state
        stx     qp_random_state+1
        ora     qp_random_state+1
        bne     @done
        inc     qp_random_state
@done:  rts
.endproc
