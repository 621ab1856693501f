; The fast mode for threads 1 and 2, when cc65's zero page need not change hands.

        .include "fast.inc"

.proc qp_pair_tick
        sole_tick
        tsx
        swap_stacks
        resume_full_frame
.endproc

; Turns the option on. Returns a status. Clobbers A, X and Y.
.proc qp_fast_pair
        lda     #<try
        ldx     #>try
        jmp     qp_pair_offer
.endproc

.proc try
        lda     qp_needs + 1
        ora     qp_needs + 2
        bit     #C_SWAP
        bne     no
        ldx     qp_tick_bit
        beq     cooperative
        patch   qp_yield_hook, qp_pair_yield
        lda     #<qp_pair_tick
        ldx     #>qp_pair_tick
        jmp     qp_pair_aim

        ; With no tick, the frames can stay as calls leave them.
cooperative:
        tax
        bne     no
        patch   qp_yield_hook, qp_pair_pass
        patch   qp_fast_end, qp_pair_end
        tya
        eor     #1 ^ 2
        tax
        lda     qp_saved_s,x
        sta     qp_other_s
        stz     qp_current
        ldx     qp_saved_s,y
        bra     qp_pair_return
no:     jmp     qp_resume
.endproc

.proc qp_pair_yield
        yield_frame carry, back
        swap_stacks
        resume_full_frame
carry:  inc     STACK + 3,x
        bra     back
.endproc

.proc qp_pair_pass
        pla
        tsx
        lda     qp_other_s
        stx     qp_other_s
        tax
.endproc

; Resumes the thread whose S is X, from a call.
.proc qp_pair_return
        txs
        lda     #QP_OK
        cli
        rts
.endproc
