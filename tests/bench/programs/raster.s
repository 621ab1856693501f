; An interrupt on every scanline changes a colour. Beneath it, the main loop works for about half of
; each frame and waits for the rest.

        .include "lynx.inc"
        .export _main

        .zeropage
frames: .res 1
colour: .res 1

        .bss
table:  .res 256

        .code
.proc _main
        sei
        lda #<handler
        sta INTVECTL
        lda #>handler
        sta INTVECTH
        lda #$98                ; interrupt, reload, count
        sta TIM0CTLA
        lda #$9F
        sta TIM2CTLA
        cli
frame:  ldy #5
rows:   ldx #0
cells:  txa
        adc table,x
        ror a
        sta table,x
        inx
        bne cells
        dey
        bne rows
        lda frames
wait:   cmp frames
        beq wait
        bra frame
.endproc

.proc handler
        pha
        lda INTSET
        sta INTRST
        and #VBL_INTERRUPT
        beq line
        inc frames
line:   inc colour
        lda colour
        sta RBCOLMAP
        pla
        rti
.endproc
