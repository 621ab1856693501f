; The option for threads 1 and 2 when cc65's zero page need not change hands. It adds yields and
; other sources to the pair that needs no option.

        .include "fast.inc"

; Turns the option on. Returns a status. Clobbers A, X and Y.
.proc qp_fast_pair
        lda     #<try
        ldx     #>try
        jmp     qp_pair_offer
.endproc

.proc try
        lda     qp_current
        eor     #1 ^ 2
        tax
        if_away no
        lda     qp_tick_bit
        beq     cooperative
        patch   qp_pair_ended, qp_pair_release
        patch   qp_yield_hook, qp_pair_yield
        lda     #<qp_pair_tick
        ldx     #>qp_pair_tick
        jmp     qp_pair_aim

        ; With no tick, the frames can stay as calls leave them.
cooperative:
        lda     qp_saved_s,x
        bne     no
        patch   qp_pair_ended, qp_pair_release
        patch   qp_yield_hook, qp_pair_pass
        jmp     qp_pair_begin
no:     rts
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
        swap_stacks
        resume_call
.endproc
