; The tick, which hands out the slots.

        .include "private.inc"

        .bss
qp_tick_bit: .res 1
qp_slot:     .res 1
qp_sleepers: .res 1

        .data

; A bare handler. Sleeping threads put their own in front of qp_tick_slots.
qp_tick:
        jmp     qp_tick_slots

.proc qp_tick_slots
        lda     qp_due                  ; a thread that is owed its turn does not lose it
        bne     leave
        lda     qp_current
        bne     :+
        jsr     qp_fast_end
:       phx
        phy
        ldx     qp_slot
next:   inx
read:   ldy     qp_everyone,x
        beq     wrap
        lda     qp_rank,y
        .assert QP_NORMAL = 1, error
        dec     a
        beq     found
        cpx     qp_slot
        bne     next
stay:   resume_full_frame
wrap:   ldx     #0
        bra     read

found:  stx     qp_slot
        sty     qp_turn
        cpy     qp_current
        beq     stay
        ldx     qp_current
        .assert QP_URGENT = 0, error
        lda     qp_rank,x
        beq     stay
        lda     qp_hold
        bne     held
        jmp     qp_preempt_for
held:   sty     qp_due
        bra     stay

leave:  jmp     qp_irq_return
.endproc
qp_slot_read := qp_tick_slots::read

        .code

; Pre-empts on timer Y at the rate in AX. With AX = 0 it stops doing so, which it must before it can
; move to another timer. Returns a status. Clobbers A, X and Y.
.proc qp_preempt
        enter_with_object
        lda     qp_tick_bit
        beq     :+
        eor     qp_irq_bits,y
        bne     busy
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

busy:   lda     #QP_BUSY
        bra     done
.endproc
