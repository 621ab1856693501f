; Entering and leaving the fast modes.

        .include "fast.inc"

        .data

; The IRQ entry of a fast mode that shares the machine with other sources.
.proc qp_fast_entry
        pha
        lda     INTSET
        ora     qp_hold                 ; negative, so never the bit of one source
tick:   cmp     #0
        bne     other
        sta     INTRST
.endproc
qp_fast_go:
        jmp     qp_irq_return

; Other sources go first, so that a tick which meets one comes back here afterwards. A tick that is
; held off is the scheduler's business.
other:  bit     qp_hold
        bmi     held
others: and     #0
search: jmp     qp_irq_return
held:   lda     INTSET
        bra     search

        .code

.proc qp_fast_offer
        php
        sei
        sta     qp_resume_hook + 1
        stx     qp_resume_hook + 2
        lda     qp_due
        ora     qp_hold
        bne     :+
        pla
        pha
        and     #P_MASKED
        bne     :+
        pla
        ldx     qp_current
        jmp     qp_switch_to            ; a switch to itself, for the hook to see
:       jmp     qp_finish
.endproc

.proc qp_fast_share
        lda     qp_tick_bit
        sta     qp_fast_entry::tick + 1
        eor     #$FF
        sta     others + 1
        lda     qp_irq_entry            ; the dispatcher, past its PHA and LDA
        clc
        adc     #4
        sta     search + 1
        lda     qp_irq_entry_high
        adc     #0
        sta     search + 2
        lda     #<qp_fast_entry
        sta     INTVECTL
        lda     #>qp_fast_entry
        sta     INTVECTH
.endproc

; Uses no stack: the frame that it lengthens may be the one that S points at.
.proc qp_fast_begin
        ldy     #QP_THREADS
thread: lda     qp_rank,y
        cmp     #QP_NORMAL
        bne     next
        lda     qp_needs,y
        bmi     next
        ora     #FULL_FRAME
        sta     qp_needs,y
        ldx     qp_saved_s,y
        inc     STACK + 1,x
        bne     :+
        inc     STACK + 2,x
:       lda     #P_OK
        sta     STACK,x
        dex
        stz     STACK,x                 ; A = QP_OK
        dex
        dex
        dex
        stx     qp_saved_s,y
next:   dey
        bne     thread

        lda     qp_current
        tay
        eor     #1 ^ 2
        tax
        lda     qp_saved_s,x
        sta     qp_other_s
        stz     qp_current
        ldx     qp_saved_s,y
        txs
        resume_full_frame

P_OK = $22                              ; Z set, as for QP_OK
.endproc

.proc qp_fast_restore
        sty     qp_current
        sty     qp_turn
        lda     #0
        sta     qp_needs,y
        patch   qp_fast_end, qp_no_operation
        jsr     qp_irq_vector
        ply
        plx
        pla
        rts
.endproc
