; The fast mode for threads 1 and 2 when both are in C.

        .include "fast.inc"
        .import qp_c_tick

; Turns the option on. Returns a status. Clobbers A, X and Y.
.proc qp_fast_c_pair
        lda     #<try
        ldx     #>try
        jmp     qp_pair_offer
.endproc

.proc try
        cpy     qp_c_owner
        bne     no
        tya
        eor     #1 ^ 2
        cmp     qp_c_cached
        bne     no
        tax
        lda     qp_needs,x
        and     #C_SWAP
        beq     no
        patch   qp_yield_hook, qp_c_pair_yield
        patch   qp_c_swap_exit, qp_c_pair_resume
        patch   qp_pair_ended, ended
        lda     #<qp_c_tick
        ldx     #>qp_c_tick
        jmp     qp_pair_aim
no:     jmp     qp_resume
.endproc

.proc ended
        sty     qp_c_owner
        stx     qp_c_cached
        patch   qp_c_swap_exit, qp_resume_hook
        jmp     qp_fast_restore
.endproc

; A thread that stopped in qp_yield has the B flag in its frame, and needs few of its values back.
.proc qp_c_pair_yield
        yield_frame carry, back
        txs
        ldx     qp_other_s
        lda     STACK + 4,x
        and     #P_BREAK
        beq     all
        jmp     qp_c_swap_short
all:    jmp     qp_c_swap
carry:  inc     STACK + 3,x
        bra     back
.endproc

.proc qp_c_pair_resume
        tsx
        swap_stacks
        resume_full_frame
.endproc
