; The tick, which gives each normal thread a slot in turn. It has the IRQ vector, unless a source
; has been put first, and passes other interrupts on to the dispatcher.

        .include "fast.inc"

        .data
qp_sleepers:
        .byte   0

other:  jmp     qp_irq_search

.proc qp_tick_entry
        pha
        lda     INTSET
source: cmp     #0
        bne     other
.endproc

; A bare handler. A = its source's bit.
qp_tick:
        sta     INTRST

.proc qp_tick_slots
        lda     qp_hold
        ora     qp_due
        bne     held
        phx
        phy
        tsx
        ldy     qp_current
        stx     qp_saved_s,y
        ldx     qp_successor,y
        lda     qp_saved_s,x
        beq     special
        stx     qp_current
        tax
        txs
resume: resume_full_frame               ; a copy of qp_resume_full

; The successor is blocked or stopped in a call, or there is none.
skip:   cpx     qp_current
        beq     slowly
        lda     qp_rota,x
        tax
special:
        txa
        beq     slowly
        lda     qp_rank,x
        .assert QP_NORMAL = 1, error
        dec     a
        bne     skip
        lda     qp_rota,x
        sta     qp_successor,x
        jmp     qp_enter

held:   lda     qp_due                  ; a thread that is owed its turn does not lose it
        bne     leave
        phx
        phy

; Ends the slot of the thread whose turn it is, which may not be the one that is running.
slowly: lda     qp_turn
        and     #TURN_THREAD
        bne     :+
        lda     qp_current
:       tax
        lda     #QP_NORMAL
        cmp     qp_rank,x
        bne     done
        ldy     qp_successor,x
        beq     found                   ; the slot that begins is its own
next:   cpx     #QP_THREADS
        bne     :+
        ldx     #0
:       inx
        cmp     qp_rank,x
        bne     next
found:  lda     qp_rota,x
        sta     qp_successor,x

; Gives thread X the turn, as soon as no urgent thread or critical section stands in the way.
::qp_tick_turn := *
        cpx     qp_current
        beq     done
        txa
        ora     #TURN_UNSURE
        ldy     qp_turn
        bne     urgent
        stx     qp_due
        eor     #TURN_UNSURE | TURN_DUE
urgent: sta     qp_turn
done:   ply
        plx
leave:  jmp     qp_irq_return
.endproc

        .code

; Pre-empts on timer Y at the rate in AX. With AX = 0 it stops doing so, which it must before it can
; move to another timer. Returns a status. Clobbers A, X and Y.
.proc qp_preempt
        jsr     qp_critical_enter
        php
        pha
        phx
        cpy     #8
        bcs     allowed
        lda     qp_irq_bits,y
        bit     #TIMER0_INTERRUPT | TIMER2_INTERRUPT | SERIAL_INTERRUPT
        bne     allowed                 ; for qp_irq_timer to refuse
        cmp     qp_tick_bit
        beq     allowed
        jsr     qp_timer_is_free
        ora     qp_tick_bit
        beq     allowed
        lda     #QP_BUSY
refused:
        plx
        plx
        inc     qp_hold
        jmp     qp_fail

allowed:
        stz     qp_tick_bit
        plx
        pla
        pha
        phx
        phy
        jsr     qp_irq_timer
        ply
        tax
        beq     started
        ldx     qp_tick_entry::source + 1
        stx     qp_tick_bit
        bra     refused

started:
        pla
        plx
        bne     :+
        tax
        beq     set
:       lda     qp_irq_bits,y
        ldx     #>qp_tick
set:    pha
        lda     #<qp_tick
        jsr     qp_irq_set
        ldy     #>qp_irq
        ldx     #<qp_irq
        pla
        beq     :+
        ldy     #>qp_tick_entry
        ldx     #<qp_tick_entry
:       sei
        inc     qp_hold
        sta     qp_tick_bit
        sta     qp_tick_entry::source + 1
        lda     qp_irq_first_bit
        bne     :+
        stx     qp_irq_entry
        sty     qp_irq_entry_high
        jsr     qp_irq_vector
:       patch   qp_launch_hook, settle
.endproc

; Fits the tick to the threads that there are now. Reached like qp_finish.
.proc settle
        ldx     #2
:       lda     qp_resume_full,x
        sta     qp_tick_slots::resume,x
        dex
        bpl     :-
        jsr     qp_pair_unasked
        jmp     qp_finish
.endproc

; Returns A = 0, with Z set, if timer Y neither runs nor has a handler. Keeps Y.
.proc qp_timer_is_free
        tya
        asl     a
        asl     a
        tax
        lda     TIM0CTLA,x
        and     #TIMER_COUNTS
        bne     done
        lda     qp_irq_polled
        eor     #$FF
        and     qp_irq_bits,y
done:   rts
.endproc
