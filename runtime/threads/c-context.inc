; The 28 bytes that each C thread has to itself: cc65's zero page and jmpvec.
;
; A thread's values are the immediate operands of its restoring code, which is the quickest way to
; bring them back. The code that saves them is shared, and indexed by the thread's offset. An index
; reaches only 255 bytes, so each thread's code is in two halves: the first halves lie together in
; DATA, and the second ones in CODE. Those of threads 2 to 4 are in modules of their own, which
; lie between c-context.s and c-launch.s in the library.

        .include "fast.inc"
        .import jmpvec

        .global qp_c_first, qp_c_second ; thread 1's halves
        .global qp_c_offset             ; that of the owner's halves from those
        .global qp_c_resume_call, qp_c_resume_full
        .global qp_c_switched           ; what follows a second half; A = its offset

HALF_CELLS = (zpsavespace + regbanksize + 2) / 2
HALF_BYTES = 4 * HALF_CELLS + 6         ; from one thread's half to the next thread's
KEPT_CELLS = 2 + regbanksize            ; those that a C function keeps for its caller
SPARE_CELLS = HALF_CELLS - KEPT_CELLS   ; the second half's other cells, which come before them
KEPT_START = 4 * SPARE_CELLS            ; in a second half

; Each half ends in a byte of data.
qp_c_number      = qp_c_first + HALF_BYTES - 1  ; the thread's
qp_c_first_entry = qp_c_second + HALF_BYTES - 1 ; its qp_c_entry when it starts

; Each of these expands `action` with some cells, and the address of each one's operand.
.macro each_first_cell action, offset
        action  jmpvec + 1, qp_c_first + offset + 1
        action  jmpvec + 2, qp_c_first + offset + 6
    .repeat ::HALF_CELLS - 2, i
        action  {<(sreg + i)}, qp_c_first + offset + 11 + 4 * i
    .endrepeat
.endmacro

.macro each_spare_cell action, offset
    .repeat ::SPARE_CELLS, i
        action  {<(sreg + HALF_CELLS - 2 + i)}, qp_c_second + offset + 1 + 4 * i
    .endrepeat
.endmacro

.macro each_kept_cell action, offset
    .repeat 2, i
        action  {<(qp_c_sp + i)}, qp_c_second + offset + 1 + 4 * (SPARE_CELLS + i)
    .endrepeat
    .repeat ::regbanksize, i
        action  {<(regbank + i)}, qp_c_second + offset + 1 + 4 * (SPARE_CELLS + 2 + i)
    .endrepeat
.endmacro

.macro each_cell action, offset
        each_first_cell action, offset
        each_spare_cell action, offset
        each_kept_cell action, offset
.endmacro

.macro restore_cell cell, operand
        .assert * + 1 = operand, lderror, "the C contexts are not in the library's order"
        lda     #0
        sta     cell
.endmacro

; The halves of a thread. A description of a C thread imports `name`.
.macro context name, thread
        .local  offset
        .export name
        .data
name:
offset = name - qp_c_first
        each_first_cell restore_cell, offset
        jmp     qp_c_second + offset
        .byte   thread

        .code
        each_spare_cell restore_cell, offset
        each_kept_cell restore_cell, offset
        lda     #<offset
        jmp     qp_c_switched
        .byte   <(C_ALL + 2 * (offset / HALF_BYTES))
.endmacro
