; Starts and stops the timers, and keeps any of them from serving two ends.

        .include "private.inc"

DRIVER     = 8                          ; the timer two below, in register addresses
RUN        = TIMER_RELOADS | TIMER_COUNTS
CLOCK_8_US = 3
LINKED     = TIMER3_INTERRUPT | TIMER5_INTERRUPT | TIMER7_INTERRUPT

        .data
started: .byte  0                       ; the timers that run because of a call here
driving: .byte  0                       ; those that drive one of them

        .code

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
        lda     qp_tick_bit
        ora     driving
        and     own
        bne     busy
        tya
        asl     a
        asl     a
        tax
        lda     own
        lsr     a
        lsr     a
        and     driving
        bne     free                    ; it has a driver already

        lda     clock
        cmp     #QP_LINKED
        bne     :+
        lda     TIM0CTLA - DRIVER,x
        and     #TIMER_COUNTS
        bne     busy
:       lda     clock
        ora     backup
        beq     stop
        lda     own
        bit     started
        bne     stop
        lda     TIM0CTLA,x
        and     #TIMER_COUNTS
        beq     stop
busy:   lda     #QP_BUSY
        bra     done
invalid:
        lda     #QP_INVALID
        bra     done

free:   trb     driving
        stz     TIM0CTLA - DRIVER,x
stop:   stz     TIM0CTLA,x
        lda     own
        trb     started
        ldy     clock
        cpy     #QP_LINKED
        bne     :+
        lsr     a
        lsr     a
        tsb     driving
        lda     #(125000 * 2 / QP_LINKED_HZ - 1) / 2
        sta     TIM0BKUP - DRIVER,x
        sta     TIM0CNT - DRIVER,x
        lda     #RUN | CLOCK_8_US
        sta     TIM0CTLA - DRIVER,x
:       lda     backup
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

        .bss
backup: .res    1
clock:  .res    1
own:    .res    1                       ; the timer's bit
