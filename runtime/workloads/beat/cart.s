; Reads the cart.

        .include "lynx.inc"
        .include "qp.inc"
        .export _sum_cart

BLOCKS = 20
STROBE = $01                            ; in SYSCTL1
POWER  = $02
DATA   = $02                            ; in IODAT
IDLE   = $19

; Returns in AX a checksum of the first 20 blocks.
.proc _sum_cart
        stz     tmp1
        stz     tmp2
        lda     #BLOCKS - 1
block:  pha
        jsr     select
        ldx     #4                      ; pages in a block of the stock configuration
        ldy     #0
byte:   lda     RCART0
        clc
        adc     tmp1
        sta     tmp1
        adc     tmp2
        sta     tmp2
        iny
        bne     byte
        dex
        bne     byte
        pla
        dec     a
        bpl     block
        lda     tmp1
        ldx     tmp2
        rts
.endproc

; Shifts block number A into the cart's address register.
.proc select
        ldy     #8
next:   ldx     #IDLE
        asl     a
        bcc     :+
        ldx     #IDLE | DATA
:       stx     IODAT
        ldx     #POWER | STROBE
        stx     SYSCTL1
        ldx     #POWER
        stx     SYSCTL1
        dey
        bne     next
        ldx     #IDLE
        stx     IODAT
        rts
.endproc
