; Posts slots 1 and 2, and serves them in the other order. Load it at $0200.
; The comments give the cycle at which each instruction starts.
        ldx     #1              ; 0
        jsr     post            ; 2, posted at 8
        ldx     #2              ; 16
        jsr     post            ; 18, posted at 24
        ldy     #1              ; 32
serve:  jsr     handler         ; 34, entered at 40; 51, entered at 57
        dey
        bpl     serve
halt:   jmp     halt

post:   nop
        rts

handler:
        rts

slots:  .byte   1, 2
