; Button events. A change is reported at once, and the contacts are then left to settle.

        .include "qp_controls.inc"
        .include "lynx.inc"

        .export _qp_controls_scan := qp_controls_scan
        .export _qp_controls_sample := qp_controls_sample
        .export qp_controls_held := held, qp_controls_table := table_byte_read + 1

SETTLE_LINES = 32               ; 5 ms at 60 Hz
ENTRY_SIZE   = 4

        .bss
held:       .res 2              ; qp_buttons
settling:   .res 1              ; display lines still to wait
line:       .res 1              ; VTIMCNT when that was so
changed:    .res 1
button:     .res 1

        .code

; Posts an event for each button that changed, unless one did in the last 32 display lines.
; An event that the queue refuses is posted by a later scan.
; Clobbers A, X, Y. Stack 13. Not for interrupts. 43 cycles with no change.
.proc qp_controls_scan
        lda     settling
        beq     qp_controls_sample
        lda     line
        ldx     VTIMCNT
        stx     line
        sec
        sbc     line
        bcs     @passed
        sec
        adc     VTIMBKUP
@passed:
        eor     #$FF
        sec
        adc     settling
        sta     settling
        bcs     done
        stz     settling
        .assert * = qp_controls_sample, error
.endproc

; The same with no wait, for a caller whose own period outlasts a bounce. 36 cycles with no change.
.proc qp_controls_sample
        lda     JOYSTICK
        eor     held
        beq     @pause
        ldx     #0
        ldy     #0
        jsr     report_port
@pause: lda     SWITCHES
        eor     held+1
        and     #1
        beq     done
        ldx     #1
        ldy     #8 * ENTRY_SIZE
        .assert * = report_port, error
.endproc

; In: A = the bits that changed in byte X of qp_buttons, Y = the table offset for bit 0.
.proc report_port
        sta     changed
        lda     #1
        sta     button
@each:  lsr     changed
        bcc     @next
        phx
        phy
        jsr     post_event
        ply
        plx
        bcs     @next
        lda     held,x
        eor     button
        sta     held,x
@next:  .repeat ::ENTRY_SIZE
        iny
        .endrepeat
        asl     button
        bne     @each
        lda     #SETTLE_LINES
        sta     settling
        lda     VTIMCNT
        sta     line
.endproc
done:   rts

; Out: carry set if the queue is full.
.proc post_event
        lda     held,x
        and     button
        beq     @press
        iny
        iny
@press: jsr     table_byte
        pha
        iny
        jsr     table_byte
        clc
        tay
        beq     @none
        txa
        eor     #1                      ; Pause has no low byte
        beq     @post
        lda     button
@post:  jsr     qp_post_pushed
@none:  pla
        rts
.endproc

; Out: A = byte Y of the table, or 0 if there is none.
table_byte:
        lda     table_byte_read+2
        beq     done
table_byte_read:
        lda     a:0,y
        rts
