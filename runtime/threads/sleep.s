; Sleeping threads. While there are any, the tick counts down to the next moment at which one may
; wake. Without a tick, the vertical blank does so.

        .include "private.inc"

        .bss
ticks_low = * - 1                       ; by thread: the ticks to wait, from the start of this span
        .res    QP_THREADS
ticks_high = * - 1
        .res    QP_THREADS
span:   .res    1                       ; 1 to 255 ticks
left:   .res    1                       ; of the span

        .data

; Blocks until AX more ticks have come. Returns a status. Clobbers A, X and Y.
.proc qp_thread_sleep
        enter_with_object
        ora     qp_object + 1
        .assert QP_OK = 0, error
        bne     :+
        jmp     qp_fail

        ; The span is cut short, so that the next tick works out a new one.
:       jsr     qp_fast_end
        sec
        lda     span
        sbc     left
        sta     span
        ldy     qp_current
        clc
        adc     qp_object
        sta     ticks_low,y
        txa
        adc     #0
        sta     ticks_high,y
        inc     span
        lda     #1
        sta     left
        detour  qp_tick, qp_tick_sleepers
        lda     qp_tick_bit
        ora     exit + 2
        bne     :+
        watch_blank blank, exit
:       point_at qp_sleepers
        jmp     qp_block
.endproc

.proc blank
        lda     qp_tick_bit
        bne     done
        dec     left
        bne     done
        jsr     end_span
done:   lda     #VBL_INTERRUPT
.endproc
exit:   jmp     $0000

.proc qp_tick_sleepers
        sta     INTRST
        dec     left
        bne     :+
        jsr     end_span
:       jmp     qp_tick_slots
.endproc

        .code

; Wakes those whose time has come, and starts the next span. Keeps X and Y.
.proc end_span
        phx
        phy
        dec     left                    ; to the longest
        lda     qp_sleepers
        sta     qp_link
        ldy     #0
next:   ldx     qp_link,y
        beq     end
        sec
        lda     ticks_low,x
        sbc     span
        sta     ticks_low,x
        bcs     :+
        dec     ticks_high,x
:       ora     ticks_high,x
        beq     wake
        ldy     ticks_high,x
        bne     later
        cmp     left
        bcs     later
        sta     left
later:  txa
        tay
        bra     next

wake:   lda     qp_link,x
        sta     qp_link,y
        phy
        jsr     qp_wake
        ply
        bra     next

end:    lda     left
        sta     span
        lda     qp_link
        sta     qp_sleepers
        bne     done
        lda     #OPCODE_STA
        sta     qp_tick
        patch   qp_tick, INTRST
done:   ply
        plx
        rts
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_thread_sleep
        qp_marks_end
