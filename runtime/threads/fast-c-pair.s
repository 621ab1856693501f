; The option for threads 1 and 2 when both are in C. The values of the one that is not running live
; in the immediate operands of the code that swaps the two.

        .include "c-context.inc"

.macro swap_cell cell, operand
        .local  load
load:   ldx     #0
        lda     cell
        sta     load + 1
        stx     cell
.endmacro

; These copy a cell between that code and the restoring code that is X bytes past thread 1's.
.macro take_cell cell, operand
        lda     operand,x
        sta     swap + place
        step_past_cell
.endmacro

.macro give_cell cell, operand
        lda     swap + place
        sta     operand,x
        step_past_cell
.endmacro

; The first two cells are jmpvec's, which are not in the zero page.
.macro step_past_cell
        place   .set place + 9 + 2 * (place < 22)
.endmacro

; Loads X for the thread that is not Y.
.macro offset_of_other
        ldx     #0
        cpy     #1
        bne     :+
        ldx     #HALF_BYTES
:
.endmacro

        .data
.proc qp_c_pair_tick
        sole_tick
.endproc
swap:   each_first_cell swap_cell, 0
        each_spare_cell swap_cell, 0
swap_kept:
        each_kept_cell swap_cell, 0
swapped:
        tsx
        swap_stacks
        resume_full_frame

        .code

; Turns the option on. Returns a status. Clobbers A, X and Y.
.proc qp_fast_c_pair
        lda     #<try
        ldx     #>try
        jmp     qp_pair_offer
.endproc

.proc try
        lda     qp_kind + 1
        and     qp_kind + 2
        .assert USES_C = $80, error
        bmi     :+
        rts
:       ldy     qp_current
        offset_of_other
        place   .set 1
        each_cell take_cell, 0
        .assert swap + place - 1 = swapped, error
        patch   qp_yield_hook, qp_c_pair_yield
        patch   qp_pair_ended, ended
        lda     #<qp_c_pair_tick
        ldx     #>qp_c_pair_tick
        jmp     qp_pair_aim
.endproc

.proc ended
        sty     qp_c_owner
        lda     #C_ALL
        sta     qp_c_entry + 1
        lda     #C_ALL + 2
        sta     qp_c_entry + 2
        offset_of_other
        place   .set 1
        each_cell give_cell, 0
        txa
        eor     #HALF_BYTES
        sta     qp_c_offset
        jmp     qp_pair_release
.endproc

; A thread that stopped in qp_yield has the B flag in its frame, and needs few of its values back.
.proc qp_c_pair_yield
        yield_frame carry, back
        txs
        ldx     qp_other_s
        lda     STACK + 4,x
        and     #P_BREAK
        beq     all
        jmp     swap_kept
all:    jmp     swap
carry:  inc     STACK + 3,x
        bra     back
.endproc
