; Each picture fills the screen, draws `dot` twice in one place and once in another, passes over
; `unused` and draws `far` beyond the edge. With IRQS, a fast timer cuts up every sleep.
        .include "guest.inc"

.macro  block   control1, next, left, width, height
        .byte   $C1, control1, 0
        .word   next, pixel, left, 0, width * $100, height * $100
        .byte   $01, 0, 0, 0, 0, 0, 0, 0
.endmacro

.macro  list    first
        lda     #<first
        ldx     #>first
        jsr     draw
.endmacro

        lynx_start
        lda     #1
        sta     $FC90
        lda     #$40
        sta     $FC09
.ifdef IRQS
        lda     #<handler
        sta     $FFFE
        lda     #>handler
        sta     $FFFF
        lda     #99
        sta     $FD04
        lda     #$98
        sta     $FD05
        cli
.endif
picture:
        list    sky
        stz     dot + 7
        list    dot
        list    dot
        lda     #2
        sta     dot + 7
        list    dot
        lda     side
        eor     #$20
        sta     side
        sta     $FD95
        bra     picture

.proc   draw
        sta     SCBNEXT
        stx     SCBNEXT + 1
        lda     #1
        sta     SPRGO
        stz     $FD90
again:  stz     $FD91
        lda     $FC92
        lsr
        bcs     again
        rts
.endproc

handler:
        pha
        lda     #$FF
        sta     $FD80
        pla
        rti

        .data
side:   .byte   $20
sky:    block   $90, unused, 0, 160, 102
unused: block   $94, far, 0, 1, 1
far:    block   $90, 0, 200, 8, 8
dot:    block   $90, 0, 0, 4, 3
pixel:  .byte   2, $10, 0
