; The 28 bytes that each C thread has to itself: cc65's zero page and jmpvec.

        .include "fast.inc"
        .import jmpvec

        .global qp_c_owner              ; whose values are in place, as qp_c_away gave it; or 0
        .global qp_c_bring, qp_c_restorers, qp_c_switched

; Each thread's restoring code. Thread 2's follows thread 1's, and 3 and 4 have their saving code
; after it. QP_C_THREADS puts a 0 in the place of those two.
        .global _qp_c_context1, _qp_c_context2, _qp_c_context3, _qp_c_context4

; qp_c_away tells the thread and how much of it to bring back.
AWAY_KEPT = 4                           ; times its number: only what a C function keeps
AWAY_ALL  = -2                          ; added to that: everything

; A thread's values are the immediate operands of its restoring code. These two expand `action` with
; each cell and the offset of its operand there.
SCRATCH_BYTES = 2 * 5 + (zpsavespace - 2) * 4
RESTORE_BYTES = SCRATCH_BYTES + (2 + regbanksize) * 4 + 6

.macro each_scratch_cell action, base
        action  jmpvec + 1, base + 1
        action  jmpvec + 2, base + 6
    .repeat ::zpsavespace - 2, i
        action  {<(sreg + i)}, base + 11 + 4 * i
    .endrepeat
.endmacro

; Those that a C function keeps for its caller.
.macro each_kept_cell action, base
    .repeat 2, i
        action  {<(qp_c_sp + i)}, base + SCRATCH_BYTES + 1 + 4 * i
    .endrepeat
    .repeat ::regbanksize, i
        action  {<(regbank + i)}, base + SCRATCH_BYTES + 9 + 4 * i
    .endrepeat
.endmacro

.macro save_cell cell, operand
        lda     cell
        sta     operand
.endmacro

.macro restore_cell cell, operand
        .assert * + 1 = operand, error
        lda     #0
        sta     cell
.endmacro

; Brings in the values of thread Y.
.macro bring
        ldx     qp_c_away,y
        stx     qp_c_owner
        jmp     (qp_c_restorers - 2,x)
.endmacro

.macro restorer context, thread
        each_scratch_cell restore_cell, context
        each_kept_cell restore_cell, context
        stz     qp_c_away + thread
        jmp     qp_c_switched
.endmacro

; Puts the owner's values away, unless it has ended or no longer uses them, and goes on to bring.
.macro saver context, thread
        .local  unwanted, all, kept
        bit     qp_kind + thread
        .assert USES_C = $80, error
        bpl     unwanted
        lda     qp_c_lean
        cmp     #thread
        bne     all
        ldx     #AWAY_KEPT * thread
        bra     kept
unwanted:
        jmp     qp_c_bring
all:    each_scratch_cell save_cell, context
        ldx     #AWAY_KEPT * thread + AWAY_ALL
kept:   each_kept_cell save_cell, context
        stx     qp_c_away + thread
        bring
.endmacro
