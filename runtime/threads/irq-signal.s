; Handlers that do nothing but signal a semaphore, which C could only do slowly.

        .include "private.inc"

        .bss
semaphores: .res 2 * 8

        .code

; Makes source Y signal the semaphore at AX, or with AX = 0 removes its handler.
; Returns a status. Clobbers A, X and Y.
.proc qp_irq_signal
        register_through semaphores, qp_irq_signaller, qp_irq_call
.endproc

; X = twice the source's number.
.proc qp_irq_signaller
        ldy     semaphores,x
        lda     semaphores + 1,x
        tax
        tya
        jmp     qp_signal
.endproc
