; The checksum that qprof gives each asset.

        .include "qp_assets.inc"
        .import popax
        .export _qp_checksum

        .zeropage
qp_checksum_size: .res 2
data:   .res 2
high:   .res 1

        .code

_qp_checksum:
        sta     qp_checksum_size
        stx     qp_checksum_size+1
        jsr     popax

; Returns A = the sum of the qp_checksum_size bytes at AX, and X = the sum of A's running values.
; Changes qp_checksum_size. For one thread at a time. Cycles: 60, and 25 a byte. Stack: 2.
.proc qp_checksum
        clc
        adc     qp_checksum_size
        sta     data
        bcs     :+
        dex
:       stx     data+1
        stz     high
        ldx     #0
        lda     qp_checksum_size
        beq     page
        eor     #$FF
        tay
        iny
each:   txa
        clc
        adc     (data),y
        tax
        clc
        adc     high
        sta     high
        iny
        bne     each
page:   inc     data+1
        ldy     #0
        dec     qp_checksum_size+1
        lda     qp_checksum_size+1
        inc     a
        bne     each
        txa
        ldx     high
        rts
.endproc
