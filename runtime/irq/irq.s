; The dispatcher. It finds one pending source, acknowledges that one alone and jumps to its handler.
; Any other stays pending, and interrupts again when the handler returns.

        .include "private.inc"
        .import __INTERRUPTOR_COUNT__
        .forceimport __INTERRUPTOR_TABLE__ ; or ld65 defines no count

        .constructor qp_irq_install, 9  ; after cc65's, which sets the vector too

        .zeropage
qp_hold: .res   1
qp_due: .res    1

        .data

.proc qp_irq
        pha
        lda     INTSET
.endproc
qp_irq_search:
        bit     #TIMER0_INTERRUPT | TIMER2_INTERRUPT | TIMER3_INTERRUPT | TIMER1_INTERRUPT
        beq     upper
        bit     #TIMER0_INTERRUPT | TIMER2_INTERRUPT
        beq     odd
        and     #TIMER0_INTERRUPT
        bne     source0
        lda     #TIMER2_INTERRUPT
qp_irq_leaves:
source2: leaf
source0: leaf
odd:    and     #TIMER3_INTERRUPT
        bne     source3
        lda     #TIMER1_INTERRUPT
source1: leaf
source3: leaf
upper:  bit     #TIMER7_INTERRUPT | TIMER5_INTERRUPT
        beq     last
        and     #TIMER7_INTERRUPT
        bne     source7
        lda     #TIMER5_INTERRUPT
source5: leaf
source7: leaf
last:   bit     #TIMER6_INTERRUPT
        bne     sixth
        and     #SERIAL_INTERRUPT       ; last, because it stays pending while its cause lasts
        beq     qp_irq_return
source4: leaf
sixth:  lda     #TIMER6_INTERRUPT
source6: leaf

; Ends a bare handler, and makes the switch that has fallen due unless something holds it off.
.proc qp_irq_return
        lda     qp_due
        bne     due
leave:  pla
        rti
due:
::qp_irq_due := *
        lda     qp_hold
        bne     qp_irq_held
.endproc
qp_irq_switch:
        jmp     qp_irq_return::leave
qp_irq_held:
        jmp     qp_irq_return::leave

qp_irq_blank:
        bit     qp_irq_blank_handler
qp_irq_blank_handler:
        jmp     qp_irq_return
qp_fast_end:
        jmp     qp_no_operation

qp_irq_polled:
        .byte   $FF
qp_tick_bit:
        .byte   0
qp_irq_first_bit:
        .byte   0

; Takes over the IRQ vector and enables interrupts. Clobbers A.
.proc qp_irq_install
        sei
        stz     qp_hold
        stz     qp_due
        jsr     qp_irq_vector
        cli
        rts
.endproc

qp_irq_vector:
qp_irq_entry = * + 1
        lda     #<qp_irq
        sta     INTVECTL
qp_irq_entry_high = * + 1
        lda     #>qp_irq
        sta     INTVECTH
qp_no_operation:
        rts

        .code

; Replaces the address that qp_irq_set holds: its low byte on the stack, and its high byte in X.
.macro aim_at handler
        pla
        lda     #<handler
        pha
        ldx     #>handler
.endmacro

busy:   pla
        plp
        lda     #QP_BUSY
        rts
invalid:
        lda     #QP_INVALID
        rts

; Gives source Y the bare handler at AX, or with AX = 0 hands it back to cc65's interruptors.
; Returns a status. Clobbers A, X and Y.
.proc qp_irq_set
        cpy     #8
        bcs     invalid
        php
        sei
        pha
        lda     qp_irq_bits,y
        bit     qp_tick_bit
        bne     busy
        jsr     qp_fast_end
        trb     qp_irq_polled
        cpx     #0
        bne     handled
        tsb     qp_irq_polled
        aim_at  qp_irq_return
handled:
        cpy     #QP_IRQ_BLANK
        bne     choose

        ; TGI and clock() live on the vertical blank, so interruptors see it before its handler.
        pla
        pha
        sta     qp_irq_blank_handler + 1
        stx     qp_irq_blank_handler + 2
        .assert OPCODE_JMP & $40 <> 0 && OPCODE_BIT & $40 = 0, error
        bit     qp_irq_blank
        bvc     unwatched
        aim_at  qp_irq_blank
        lda     #VBL_INTERRUPT
        trb     qp_irq_polled
unwatched:
        lda     #<((__INTERRUPTOR_COUNT__ <> 0) * VBL_INTERRUPT)
        tsb     qp_irq_polled

choose: lda     qp_irq_bits,y
        and     qp_irq_polled
        beq     direct
        aim_at  qp_irq_poll
        lda     #OPCODE_BIT ^ OPCODE_STA
direct: eor     #OPCODE_STA
        phx
        ldx     leaves,y
        sta     qp_irq_leaves,x
        pla
        sta     qp_irq_leaves + 5,x
        pla
        sta     qp_irq_leaves + 4,x
::qp_irq_set_done := *
        plp
        lda     #QP_OK
        rts
.endproc

        .rodata
leaves: .byte   source0 - qp_irq_leaves, source1 - qp_irq_leaves, source2 - qp_irq_leaves
        .byte   source3 - qp_irq_leaves, source4 - qp_irq_leaves, source5 - qp_irq_leaves
        .byte   source6 - qp_irq_leaves, source7 - qp_irq_leaves
qp_irq_bits:
        .byte   $01, $02, $04, $08, $10, $20, $40, $80
