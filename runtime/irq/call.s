; Handlers that are plain subroutines.

        .include "private.inc"

        .bss
subroutines: .res 2 * 8

        .code

; Gives source Y the subroutine at AX, or with AX = 0 removes it. The subroutine starts with twice
; the source's number in X, and may clobber A, X and Y. Returns a status. Clobbers A, X and Y.
.proc qp_irq_call
        register_through subroutines, qp_irq_subroutine, qp_irq_set
.endproc

; A bare handler. A = the source's bit.
.proc qp_irq_subroutine
        phx
        phy
        ldx     #0                      ; becomes twice the source's number
        bit     #%11110000
        beq     :+
        ldx     #2 * 4
:       bit     #%11001100
        beq     :+
        inx
        inx
        inx
        inx
:       bit     #%10101010
        beq     :+
        inx
        inx
:       jsr     call
        ply
        plx
        jmp     qp_irq_return

call:   jmp     (subroutines,x)
.endproc
