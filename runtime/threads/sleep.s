; Sleeping threads. Once one has slept, every tick passes through here.

        .include "private.inc"

        .bss
ticks_low = * - 1                       ; by thread: the ticks still to wait
        .res    QP_THREADS
ticks_high = * - 1
        .res    QP_THREADS

        .code

; Blocks until AX more ticks have come. Returns a status. Clobbers A, X and Y.
.proc qp_thread_sleep
        php
        sei
        jsr     qp_fast_end
        ldy     qp_current
        sta     ticks_low,y
        txa
        sta     ticks_high,y
        ora     ticks_low,y
        .assert QP_OK = 0, error
        beq     done
        lda     #QP_INVALID
        ldx     qp_tick_bit
        beq     done
        patch   qp_tick, qp_tick_sleepers
        point_at qp_sleepers
        jmp     qp_block
done:   jmp     qp_fail
.endproc

; A bare handler.
.proc qp_tick_sleepers
        lda     qp_sleepers
        beq     done
        phx
        phy
        sta     qp_link
        ldy     #0
next:   ldx     qp_link,y
        beq     end
        lda     ticks_low,x
        bne     count
        dec     ticks_high,x
count:  dec     a
        sta     ticks_low,x
        ora     ticks_high,x
        beq     wake
        txa
        tay
        bra     next

wake:   lda     qp_link,x
        sta     qp_link,y
        phy
        jsr     qp_wake
        ply
        bra     next

end:    lda     qp_link
        sta     qp_sleepers
        ply
        plx
done:   jmp     qp_tick_slots
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_thread_sleep
        qp_marks_end
