; A handler that never returns, but starts the main loop again with S at TOP.
        .include "guest.inc"
        ldx     #$FF
        txs
        poke_word $FFFE, handler
        cli
again:  jsr     work
        bra     again

work:   inc     $80
        rts

handler:                        ; 7
        ldx     #TOP            ; 2
        txs                     ; 2
        cli                     ; 2
        jmp     again           ; 3: 16
