; Slot tables, and the tick that follows one.

        .include "fast.inc"

        .data

qp_fast_try:
        jmp     qp_no_operation

.proc qp_slot_tick
        lda     qp_due                  ; a thread that is owed its turn does not lose it
        bne     leave
        phx
        phy
scan:   ldy     #0                      ; qp_slot
next:   iny
read:   ldx     $FFFF,y
        beq     wrap
        lda     qp_rank,x
        .assert QP_NORMAL = 1, error
        dec     a
        bne     skip
found:  sty     qp_slot
        cpx     qp_current
        beq     stay
        lda     qp_hold
        ora     qp_turn
        bne     later
        ldy     qp_current
        lda     qp_rank,y
        dec     a
        bne     stay                    ; the idle loop is about to choose
        stx     qp_current
        tsx
        stx     qp_saved_s,y
        ldx     qp_current
        jmp     qp_enter

wrap:   ldy     #0
        bra     read

; A background thread that is normal for a lock's sake has no slot, so it gets those going spare.
skip:   ldx     #QP_THREADS
heir:   lda     qp_rank,x
        dec     a
        bne     :+
        lda     qp_kind,x
        and     #QP_BACKGROUND & ~QP_NORMAL
        bne     found
:       dex
        bne     heir
        cpy     qp_slot
        bne     next
stay:   resume_full_frame

later:  lda     qp_current
        beq     fast
        jmp     qp_tick_turn
fast:   jsr     qp_fast_end             ; which sets the slot afresh
        bra     scan

leave:  jmp     qp_irq_return
.endproc
qp_slot := qp_slot_tick::scan + 1
qp_slot_read := qp_slot_tick::read

        .code

; Divides the time by the table at AX: 1 to 254 thread numbers and a 0, which stay in place. The
; present slot counts as its first. Ends any fast option. Returns a status. Clobbers A, X and Y.
.proc qp_slots
        enter_with_object
        ldy     #0
check:  lda     (qp_object),y
        beq     end
        cmp     #QP_THREADS + 1
        bcs     invalid
        iny
        cpy     #255
        bne     check
invalid:
        lda     #QP_INVALID
        jmp     qp_fail

end:    tya
        beq     invalid
        jsr     qp_fast_end
        patch   qp_fast_try, qp_no_operation
        detour  qp_tick_slots, qp_slot_tick
        lda     qp_object
        sta     qp_slot_read + 1
        stx     qp_slot_read + 2
        stz     qp_slot
        plp
        lda     #QP_OK
        rts
.endproc
