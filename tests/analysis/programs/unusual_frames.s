; Routines whose place on the stack is hard to follow.
        .include "guest.inc"
        .zeropage
text:   .res    2
        .code
        allow_ticks
        ldy     #5
again:  jsr     print
        .byte   1, 2, 0
        dey
        bne     again
        jsr     large
        halt

; Calls another routine while it has its return address off the stack: 14 + 2 * 21 + 13 + 18 = 87.
print:  pla                     ; 4
        sta     text            ; 3
        pla
        sta     text+1
next:   inc     text            ; 5
        lda     (text)          ; 5
        beq     done            ; 2, or 3
        jsr     leaf            ; 6
        bra     next            ; 3
done:   lda     text+1          ; 3
        pha                     ; 3
        lda     text
        pha
        rts                     ; 6

large:  ldy     #150
:       pha
        dey
        bne     :-              ; 1,201 so far
        jsr     leaf            ; 6
        ldy     #150
:       pla
        dey
        bne     :-              ; 1,351
        rts                     ; 6: 2,564

leaf:   nop
        rts                     ; 8
