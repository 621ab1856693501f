; The vertical blank's watchers: parts of the runtime that see it, whatever handler the game has.

        .include "private.inc"

; Sends the vertical blank through qp_irq_blank, and enables it. Clobbers A, X and Y.
.proc qp_irq_watch
        lda     #OPCODE_JMP
        sta     qp_irq_blank
        lda     #TIMER_INTERRUPTS
        tsb     VTIMCTLA
        lda     qp_irq_blank_handler + 1
        ldx     qp_irq_blank_handler + 2
        ldy     #QP_IRQ_BLANK
        jmp     qp_irq_set
.endproc
