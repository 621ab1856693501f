; Ways of using TXS that are no switch. Each SHAPE goes round ten times.
        .include "guest.inc"
        .zeropage
rounds: .res    1
mark:   .res    1
        .code
        poke_word $FFFE, handler
        poke    rounds, 11
again:  dec     rounds
        bne     :+
        halt
:       jsr     outer
        bra     again

.proc outer
.if ::SHAPE = 1
        tsx
        stx     mark
.endif
.if ::SHAPE = 4
        brk
        nop
.else
        jsr     inner
.endif
landing:
        jsr     leaf
        rts
.endproc

.proc inner
.if ::SHAPE = 0                   ; a reset
        ldx     #$FF
        txs
        jmp     again
.elseif ::SHAPE = 1               ; longjmp, as cc65 does it
        ldx     mark
        txs
        lda     #>(outer::landing - 1)
        pha
        lda     #<(outer::landing - 1)
        pha
        rts
.elseif ::SHAPE = 2               ; the stack moves down by 8
        tsx
        stx     mark
:       inx
        lda     $100,x
        sta     a:$F8,x
        cpx     #$FF
        bne     :-
        lda     mark
        sec
        sbc     #8
        tax
        txs
        rts
.else                           ; locals on the stack
        tsx
        stx     mark
        txa
        sec
        sbc     #16
        tax
        txs
        jsr     leaf
        ldx     mark
        txs
        rts
.endif
.endproc

.proc handler                   ; an interrupt on a stack of its own
        tsx
        stx     mark
        ldx     #$1F
        txs
        jsr     leaf
        ldx     mark
        txs
        rti
.endproc

.proc leaf
        nop
        rts
.endproc
