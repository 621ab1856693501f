; A 93Cx6 with 16-bit cells. Bit 7 of the cart's counter selects it, bit 1 clocks it, and its data
; goes both ways on AUDIN.

        .include "saves.inc"
        .include "lynx.inc"
        .importzp __iodat, __iodir

AUDIN_PIN = $10                 ; in IODAT and IODIR
STROBE    = $01                 ; in SYSCTL1
POWER     = $02

; A start bit and an opcode, from the top.
READ    = %11000000
WRITE   = %10100000
CONTROL = %10000000             ; an address of all ones allows writing, and 0 forbids it

WAIT_PAGES = 32                 ; of polls: over 25 ms, where a write takes at most 10

        .bss
qp_eeprom_chip:  .res 1
qp_eeprom_cell:  .res 2

        .data                           ; patches itself

; Returns AX = the cell.
.proc qp_eeprom_read
        lda     #READ
        jsr     command_for_cell
        jsr     listen
        ldx     #16
each:   jsr     clock
        lda     IODAT
        and     #AUDIN_PIN
        cmp     #1
        rol     low
        rol     high
        dex
        bne     each
        jsr     release
low = * + 1
        lda     #0
high = * + 1
        ldx     #0
        rts
.endproc

; Writes AX to the cell, unless it holds that already. Z is set if it then does.
.proc qp_eeprom_write
        sta     low
        stx     high
        jsr     verify
        beq     done
        ldx     #$FF
        jsr     control
        lda     #WRITE
        jsr     command_for_cell
        lda     high
        jsr     send_byte
        lda     low
        jsr     send_byte

        jsr     listen
        jsr     select
        ldy     #WAIT_PAGES
        lda     #AUDIN_PIN
busy:   bit     IODAT
        bne     written
        dex
        bne     busy
        dey
        bne     busy
written:
        ldx     #0
        jsr     control
verify: jsr     qp_eeprom_read
low = * + 1
        cmp     #0
        bne     done
high = * + 1
        cpx     #0
done:   rts
.endproc

; X = both bytes of the address.
.proc control
        txa
        tay
        lda     #CONTROL
        bra     command
.endproc

command_for_cell:
        ldx     qp_eeprom_cell
        ldy     qp_eeprom_cell+1

; Sends the three bits of A, and the address in X (low) and Y.
.proc command
        stx     low
        phy
        pha
        jsr     select
        lda     __iodir
        ora     #AUDIN_PIN
        sta     IODIR
        pla
        ldx     #3
        jsr     send
        pla
        ldx     qp_eeprom_chip
        cpx     #QP_93C76
        bcc     :+
        lsr     a
        ror     a
        ror     a
        ldx     #2
        jsr     send
:
low = * + 1
        lda     #0
        ldx     qp_eeprom_chip
        cpx     #QP_93C46
        bne     send_byte
        asl     a
        asl     a
        ldx     #6
        bra     send
.endproc

send_byte:
        ldx     #8

; Sends the top X bits of A.
.proc send
        asl     a
        tay
        lda     __iodat
        and     #<~AUDIN_PIN
        bcc     :+
        ora     #AUDIN_PIN
:       sta     IODAT
        jsr     clock
        tya
        dex
        bne     send
        rts
.endproc

.proc select
        jsr     deselect
        ldx     #128 / 4
:       jsr     clock
        dex
        bne     :-
        rts
.endproc

.proc clock
    .repeat 4
        bit     RCART0
    .endrepeat
        rts
.endproc

.proc listen
        lda     __iodir
        and     #<~AUDIN_PIN
        sta     IODIR
        rts
.endproc

; Leaves the pins as the game had them.
.proc release
        jsr     deselect
        lda     __iodat
        sta     IODAT
        lda     __iodir
        sta     IODIR
        rts
.endproc

.proc deselect
        lda     #POWER | STROBE
        sta     SYSCTL1
        lda     #POWER
        sta     SYSCTL1
        rts
.endproc
