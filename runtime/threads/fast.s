; What the fast options share: the way in beside other sources, and the way back into the mode.

        .include "fast.inc"

        .data

.proc qp_fast_entry
        pha
        lda     INTSET
        ora     qp_hold                 ; negative, so never the bit of one source
::qp_fast_tick = * + 1
        cmp     #0
        bne     other
        sta     INTRST
.endproc
qp_fast_go:
        jmp     qp_irq_return

; Other sources go first, so that a tick which meets one comes back here afterwards. A tick that is
; held off is the scheduler's business.
other:  bit     qp_hold
        bmi     held
qp_fast_others = * + 1
        and     #0
qp_fast_search = * + 1
search: jmp     qp_irq_return
held:   lda     INTSET
        bra     search

; A tick outside the mode. It begins the mode if the slot that ends is the running thread's own.
.proc qp_fast_retry
        lda     qp_hold
        ora     qp_turn
        bne     no
        stx     keep_x + 1
        sty     keep_y + 1
        ldy     qp_slot
owner:  lda     $FFFF,y
        cmp     qp_current
        bne     keep_x
        jsr     qp_fast_try
keep_x: ldx     #0
keep_y: ldy     #0
        lda     qp_current
        beq     qp_fast_go
no:     jmp     qp_slot_tick
.endproc

        .code

; The slot table has been set.
.proc qp_fast_offer
        php
        sei
        sta     qp_fast_try + 1
        stx     qp_fast_try + 2
        lda     qp_slot_read + 1
        sta     qp_fast_retry::owner + 1
        lda     qp_slot_read + 2
        sta     qp_fast_retry::owner + 2
        patch   qp_tick_slots, qp_fast_retry
        lda     qp_hold
        ora     qp_turn
        bne     :+
        jsr     qp_fast_try
:       jmp     qp_finish
.endproc
