; The C entry points of the math unit. The arguments, once all on the C stack, are the operands'
; structure, and the result comes back by way of that stack too.

        .include "private.inc"
        .import pushax, incsp4, incsp6, decsp4, ldeax0sp
        .export _qp_multiply_start, _qp_divide_start, _qp_multiply_collect, _qp_divide_collect

.macro call_with_c_stack routine
        lda     qp_c_sp
        ldx     qp_c_sp + 1
        jsr     routine
.endmacro

.proc _qp_multiply_start
        jsr     pushax
        call_with_c_stack qp_multiply_start
        ldx     #0
        jmp     incsp4
.endproc

.proc _qp_divide_start
        jsr     pushax
        call_with_c_stack qp_divide_start
        ldx     #0
        jmp     incsp6
.endproc

.proc _qp_multiply_collect
        jsr     decsp4
        call_with_c_stack qp_multiply_collect
        bra     result
.endproc

.proc _qp_divide_collect
        jsr     decsp4
        call_with_c_stack qp_divide_collect
.endproc

result: jsr     ldeax0sp
        jmp     incsp4
