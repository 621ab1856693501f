; A game that works, waits for the blank and swaps. Picture 10 takes a frame more.
; Each picture takes PACE frames.
        .include "guest.inc"
        .zeropage
blanks: .res    1
picture: .res   1
buffer: .res    1
        lynx_start
        poke_word $FFFE, handler
        poke    buffer, $20
        poke    TIM2CTLA, $9F
        cli
play:   inc     picture
        ldy     #10 + (PACE - 1) * 55
        jsr     update
        lda     picture
        cmp     #10
        bne     :+
        jsr     explode
:       jsr     wait_for_blank
        lda     buffer
        eor     #$60
        sta     buffer
        sta     DISPADRH
        bra     play

.proc update                    ; about 1,000 cycles, or 4,800 ticks, for each in Y
        spend   996
        dey
        bne     update
        rts
.endproc

.proc explode
        ldy     #65
:       spend   996
        dey
        bne     :-
        rts
.endproc

.proc wait_for_blank
        stz     blanks
:       jsr     blank_count
        beq     :-
        rts
.endproc

.proc blank_count
.ifdef ::RESTLESS
        inc     $80             ; so that it never counts as waiting
.endif
        lda     blanks
        rts
.endproc

.proc handler
        pha
        poke    INTRST, 4
        inc     blanks
        pla
        rti
.endproc
