; Three coroutines with one entry take turns on one stack, and keep only their return addresses.
        .include "guest.inc"
        .zeropage
current:
        .res    1
main_s: .res    1
        .code
        allow_ticks
        ldy     #4
round:  poke    current, 2
:       jsr     resume
        dec     current
        bpl     :-
        dey
        bne     round
        halt

resume: tsx                     ; 6 + 2
        stx     main_s          ; 3
        ldx     #$7F            ; 2
        txs                     ; 2
        ldx     current         ; 3
        lda     high,x          ; 4
        pha                     ; 3
        lda     low,x
        pha
        rts                     ; 6: 38

yield:  ldx     current         ; 6 + 3
        pla                     ; 4
        sta     low,x           ; 5
        pla
        sta     high,x
        ldx     main_s          ; 3
        txs                     ; 2
        rts                     ; 6: 38

member: spend   11
        jsr     yield
        spend   21
        jsr     yield
        bra     member

low:    .lobytes member - 1, member - 1, member - 1
high:   .hibytes member - 1, member - 1, member - 1
