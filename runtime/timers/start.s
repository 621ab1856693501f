        .include "timers.inc"

; Starts timer X, or starts it afresh. In: A/Y = the period in ticks; 0 means 65,536.
; Out: carry set if there is no such timer or it has no job. Clobbers A, Y. Stack 7.
; Interrupts may call it. 79 cycles if it was stopped.
.proc qp_timer_start
        cpx     #<NUMBERED
        bcs     done
        php
        sei
::qp_timer_start_masked := *            ; with P pushed, and carry clear in both
        bit     link,x
        bvc     not_stopped
::qp_timer_arm := *
        sta     period_low,x
        adc     qp_ticks
        sta     due_low,x
        tya
        sta     period_high,x
        adc     qp_ticks+1
        sta     due_high,x
        ldy     due_low,x
        lda     qp_timer_wheel,y
        sta     link,x
        txa
        sta     qp_timer_wheel,y
        plp
done:   rts

not_stopped:
        pha
        phy
        jsr     qp_timer_unlink
        ply
        pla
        bcc     qp_timer_arm
        plp
        sec
        rts
.endproc

; Stops timer X, with interrupts masked. Out: carry set if it was not running. Clobbers A, Y.
.proc qp_timer_unlink
        lda     link,x
        cmp     #NO_JOB
        bcs     @done
        ldy     due_low,x
        lda     late,x
        beq     @search
        stz     late,x
        ldy     qp_ticks
        iny
@search:
        txa
        cmp     qp_timer_wheel,y
        beq     @first
        lda     qp_timer_wheel,y
@follow:
        tay
        txa
        cmp     link,y
        beq     @later
        lda     link,y
        bra     @follow
@later: lda     link,x
        sta     link,y
        bra     @out
@first: lda     link,x
        sta     qp_timer_wheel,y
@out:   lda     #STOPPED
        sta     link,x
        clc
@done:  rts
.endproc
