        .include "private.inc"

PRESCALER  = 8                          ; the timer two below, in register addresses
RUN        = $18                        ; count and reload
INTERRUPT  = $80
CLOCK_8_US = 3
LINKED     = TIMER3_INTERRUPT | TIMER5_INTERRUPT | TIMER7_INTERRUPT

; Makes timer Y interrupt at the rate in AX, or stops it if AX = 0.
; Returns a status. Clobbers A, X and Y.
.proc qp_irq_timer
        pha
        cpy     #8
        bcs     invalid
        lda     #LINKED | TIMER1_INTERRUPT | TIMER6_INTERRUPT
        cpx     #QP_LINKED
        bcc     :+
        bne     invalid
        lda     #LINKED
:       and     qp_irq_bits,y
        beq     invalid
        tya
        asl     a
        asl     a
        tay
        lda     #0
        sta     TIM0CTLA,y
        cpx     #QP_LINKED
        bne     :+
        lda     #(125000 * 2 / QP_LINKED_HZ - 1) / 2
        sta     TIM0BKUP - PRESCALER,y
        sta     TIM0CNT - PRESCALER,y
        lda     #RUN | CLOCK_8_US
        sta     TIM0CTLA - PRESCALER,y
:       pla
        sta     TIM0BKUP,y
        sta     TIM0CNT,y
        bne     start
        txa
        beq     done
start:  txa
        ora     #INTERRUPT | RUN
        sta     TIM0CTLA,y
        lda     #QP_OK
done:   rts

invalid:
        pla
        lda     #QP_INVALID
        rts
.endproc
