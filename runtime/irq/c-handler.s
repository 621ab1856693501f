; Handlers written in C. They get cc65's shared state to themselves, and a C stack of their own,
; since the interrupted code may be half way through moving its pointer.

        .include "private.inc"
        .import jmpvec, _qp_irq_c_stack_end
        .export _qp_irq_set

        .bss
functions: .res 2 * 8
saved:     .res zpsavespace + 2

        .code

.proc _qp_irq_set
        c_status_y set
.endproc

.proc set
        register_through functions, qp_irq_c_function, qp_irq_call
.endproc

; X = twice the source's number.
.proc qp_irq_c_function
        ldy     #zpsavespace - 1
save:   lda     a:qp_c_sp,y
        sta     saved,y
        dey
        bpl     save
        lda     jmpvec + 1
        sta     saved + zpsavespace
        lda     jmpvec + 2
        sta     saved + zpsavespace + 1
        lda     _qp_irq_c_stack_end
        sta     qp_c_sp
        lda     _qp_irq_c_stack_end + 1
        sta     qp_c_sp + 1
        jsr     call
        lda     saved + zpsavespace
        sta     jmpvec + 1
        lda     saved + zpsavespace + 1
        sta     jmpvec + 2
        ldx     #zpsavespace - 1
restore:
        lda     saved,x
        sta     qp_c_sp,x
        dex
        bpl     restore
        rts

call:   jmp     (functions,x)
.endproc
