; The tick, which hands out the slots.

        .include "private.inc"

        .bss
qp_tick_bit: .res 1
qp_sleepers: .res 1

        .data

; A bare handler. Sleeping threads put their own in front of qp_tick_slots.
qp_tick:
        jmp     qp_tick_slots

.proc qp_tick_slots
        lda     qp_due                  ; a thread that is owed its turn does not lose it
        bne     leave
        phx
        phy
scan:   ldy     #0                      ; qp_slot
next:   iny
read:   ldx     qp_everyone,y
        beq     wrap
        lda     qp_rank,x
        .assert QP_NORMAL = 1, error
        dec     a
        bne     skip
        sty     qp_slot
        stx     qp_turn
        cpx     qp_current
        beq     stay
        ldy     qp_current
        .assert QP_URGENT = 0, error
        lda     qp_rank,y
        beq     urgent_or_fast
        lda     qp_hold
        bne     held
        preempt_for_x

wrap:   ldy     #0
        bra     read
held:   stx     qp_due
        bra     stay
skip:   cpy     qp_slot
        bne     next
stay:   resume_full_frame

urgent_or_fast:
        tya
        bne     stay
        jsr     qp_fast_end             ; which sets the slot and the turn afresh
        bra     scan

leave:  jmp     qp_irq_return
.endproc
qp_slot := qp_tick_slots::scan + 1
qp_slot_read := qp_tick_slots::read

        .code

; Pre-empts on timer Y at the rate in AX. With AX = 0 it stops doing so, which it must before it can
; move to another timer. Returns a status. Clobbers A, X and Y.
.proc qp_preempt
        enter_with_object
        lda     qp_tick_bit
        beq     :+
        cmp     qp_irq_bits,y
        beq     :+
        lda     #QP_BUSY
        bra     done
:       lda     qp_object
        phy
        jsr     qp_irq_timer
        ply
        tax
        bne     done
        lda     qp_object
        ora     qp_object + 1
        beq     :+
        lda     qp_irq_bits,y
        ldx     #>qp_tick
:       sta     qp_tick_bit
        lda     #<qp_tick
        jsr     qp_irq_set
done:   jmp     qp_fail
.endproc
