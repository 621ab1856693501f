; A coroutine with no stack of its own, which a plain JSR starts. It is resumed nine times.
        .include "guest.inc"
        .zeropage
place:  .res    2
rounds: .res    1
        .code
        poke    rounds, 9
        jsr     counter
again:  jsr     resume
        dec     rounds
        bne     again
        halt

.proc counter
        spend   51
        jsr     yield
        bra     counter         ; 3
.endproc

.proc yield                     ; 6
        pla                     ; 4
        sta     place           ; 3
        pla                     ; 4
        sta     place + 1       ; 3
        rts                     ; 6: 26
.endproc

.proc resume                    ; 6
        lda     place + 1       ; 3
        pha                     ; 3
        lda     place           ; 3
        pha                     ; 3
        rts                     ; 6: 24
.endproc
