; A tick for a game that does not mind which timers it takes.

        .include "fast.inc"

; Pre-empts at 30 Hz on the first of timers 3, 5 and 7 that is free, as the timer two below it must
; be, to drive it. Returns a status. Clobbers A, X and Y.
.proc qp_preempt_default
        ldy     #1
each:   jsr     qp_timer_is_free
        php
        iny
        iny
        plp
        beq     try
        lda     qp_irq_bits,y
        cmp     qp_tick_bit
        bne     next
try:    phy
        qp_load_rate 30
        jsr     qp_preempt
        ply
        tax
        beq     done
next:   cpy     #7
        bne     each
        lda     #QP_BUSY
done:   rts
.endproc
