; Runs cc65's interruptors, which look at INTSET for themselves.
;
; They are called in a circle. A source is acknowledged when the circle returns to the interruptor
; that saw it first, so each has seen it once, even if it came in half way round. The position is
; shared: if an interruptor clears the I flag, the nested interrupt carries the circle on.

        .include "private.inc"
        .import __INTERRUPTOR_TABLE__, __INTERRUPTOR_COUNT__

MAX_INTERRUPTORS = 12
        .assert __INTERRUPTOR_COUNT__ <= MAX_INTERRUPTORS, lderror, "more than 12 interruptors"

        .bss
serving:    .res 1                      ; the sources that are being shown now
served:     .res 1                      ; acknowledged here; only the vertical blank's bit is used
remaining:  .res 1                      ; interruptors before the circle starts again
first_seen: .res MAX_INTERRUPTORS       ; by interruptor: the sources that it saw first

        .code

; A bare handler. A = the source's bit, still pending.
.proc qp_irq_poll
        phx
        phy
        ldy     #<__INTERRUPTOR_COUNT__
        bne     circle
        sta     INTRST
        bra     leave

circle: dec     qp_hold
next:   ldy     remaining
        bne     :+
        ldy     #<__INTERRUPTOR_COUNT__
:       dey
        sty     remaining
        tya
        asl     a                       ; interruptors expect a clear carry
        tax
        lda     first_seen,y
        sta     INTRST
        tsb     served
        trb     serving
        lda     serving
        eor     #$FF
        and     qp_irq_polled
        and     INTSET                  ; as late as can be: what comes after may be seen twice
        sta     first_seen,y
        ora     serving
        beq     done
        sta     serving
        jsr     call
        bra     next

done:   stz     remaining
        inc     qp_hold
leave:  ply
        plx
        lda     #VBL_INTERRUPT
        trb     served
        beq     :+
        jmp     qp_irq_blank
:       jmp     qp_irq_return

call:   jmp     (__INTERRUPTOR_TABLE__,x)
.endproc
