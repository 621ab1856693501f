; Starts and stops the timers, and keeps any of them from serving two ends.

        .include "private.inc"

DRIVER     = 8                          ; the timer two below, in register addresses
RUN        = TIMER_RELOADS | TIMER_COUNTS
CLOCK_8_US = 3
LINKED     = TIMER3_INTERRUPT | TIMER5_INTERRUPT | TIMER7_INTERRUPT

        .data                           ; its variables are its own operands

; Makes timer Y interrupt at the rate in AX, or stops it if AX = 0.
; Returns a status. Clobbers A, X and Y.
.proc qp_irq_timer
        php
        sei
        sta     backup
        stx     clock
        cpy     #8
        bcs     invalid
        lda     #LINKED | TIMER1_INTERRUPT | TIMER6_INTERRUPT
        cpx     #QP_LINKED
        bcc     :+
        bne     invalid
        lda     #LINKED
:       and     qp_irq_bits,y
        beq     invalid
        sta     own
        bit     qp_tick_bit
        bne     busy
driving = * + 1                         ; the timers that drive one of those that were started here
        bit     #0
        bne     busy
        lsr     a
        lsr     a
        sta     driver
        tya
        asl     a
        asl     a
        tax
clock = * + 1
        ldy     #0
driver = * + 1                          ; the bit of the timer two below
        lda     #0
        trb     driving
        bne     free                    ; it has a driver already

        tya
        ora     backup
        beq     stop
        lda     TIM0CTLA,x
        and     #TIMER_COUNTS
        beq     idle
own = * + 1                             ; the timer's bit
        lda     #0
started = * + 1                         ; the timers that run because of a call here
        and     #0
        beq     busy
idle:   cpy     #QP_LINKED
        bne     stop
        lda     TIM0CTLA - DRIVER,x
        and     #TIMER_COUNTS
        beq     stop
busy:   lda     #QP_BUSY
        bra     done
invalid:
        lda     #QP_INVALID
        bra     done

free:   stz     TIM0CTLA - DRIVER,x
stop:   stz     TIM0CTLA,x
        cpy     #QP_LINKED
        bne     :+
        lda     driver
        tsb     driving
        lda     #(125000 * 2 / QP_LINKED_HZ - 1) / 2
        sta     TIM0BKUP - DRIVER,x
        sta     TIM0CNT - DRIVER,x
        lda     #RUN | CLOCK_8_US
        sta     TIM0CTLA - DRIVER,x
:       lda     own
        trb     started
backup = * + 1
        lda     #0
        sta     TIM0BKUP,x
        sta     TIM0CNT,x
        ora     clock
        .assert QP_OK = 0, error
        beq     done
        lda     own
        tsb     started
        tya
        ora     #TIMER_INTERRUPTS | RUN
        sta     TIM0CTLA,x
        lda     #QP_OK
done:   plp
        tay
        rts
.endproc
