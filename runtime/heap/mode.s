; Choosing when the heap compacts.

        .include "heap.inc"
        .export _qp_heap_set_mode := qp_heap_set_mode

RTS_OPCODE = $60

        .code

; Sets mode A; choosing tidy mode tidies. Fails with QP_INVALID. Cycles: 60. Stack: 2.
.proc qp_heap_set_mode
        cmp     #QP_HEAP_TIDY + 1
        bcc     :+
        jmp     qp_heap_invalid
:       sta     qp_heap_mode
        ldx     #<qp_heap_tidy
        stx     qp_heap_compact+1
        ldx     #>qp_heap_tidy
        stx     qp_heap_compact+2
        cmp     #QP_HEAP_TIDY
        beq     :+
        lda     #RTS_OPCODE
        sta     qp_heap_released
        jmp     qp_heap_ok
:       lda     #JMP_OPCODE
        sta     qp_heap_released
        jmp     qp_heap_tidy
.endproc
