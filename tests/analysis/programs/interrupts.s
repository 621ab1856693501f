; Timer 1 fires after 100 us, and timer 3 while its handler is still at work. FAULT says what goes
; wrong: 0 nothing; 1 the handler acknowledges whatever is pending, as cc65's does; 2 it
; acknowledges nothing; 3 the UART asks for ever; 4 interrupts stay off for three periods.
; In 5 and 6, which are correct, the handler acknowledges a late reading and only then tests it.
        .include "guest.inc"
        lynx_start
        poke_word $FFFE, handler
        cli
.if ::FAULT = 3
        poke    SERCTL, $80
.elseif ::FAULT = 4
blocked:
        sei
        poke    TIM1BKUP, 99
        sta     TIM1CNT
        poke    TIM1CTLA, $98
        spend   1151            ; about 350 us
        stz     TIM1BKUP
        poke    TIM1CTLA, $80
        cli
.else
        poke    TIM1CNT, 100
        poke    TIM3CNT, 200
        poke    TIM1CTLA, $88
        sta     TIM3CTLA
.endif
rest:   bra     rest

.proc handler
.if ::FAULT <> 3
        lda     INTSET
        beq     done
        spend   1001
    .if ::FAULT = 1 || ::FAULT >= 5
        lda     INTSET
    .endif
    .if ::FAULT <> 2
        sta     INTRST
    .endif
    .if ::FAULT = 5
        and     #8
    .elseif ::FAULT = 6
        dec     a
    .endif
    .if ::FAULT >= 5
        beq     done
        inc     $10
    .endif
.endif
done:   rti
.endproc
