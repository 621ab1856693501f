; Timer 1 fires after 100 us, and timer 3 while its handler is still at work. FAULT says what goes
; wrong: 0 nothing; 1 the handler acknowledges whatever is pending, as cc65's does; 2 it
; acknowledges nothing; 3 the UART asks for ever; 4 interrupts stay off for three periods.
; In 5, which is correct, the handler acknowledges a late reading and only then tests it; in 6 it
; tests that by a DEC. In 7 main only polls, lets a request fire again and then discards one.
; Number 8 is as 4, but the handler has first served the timer once.
        .include "guest.inc"
        lynx_start
        poke_word $FFFE, handler
        cli
.if ::FAULT = 3
        poke    SERCTL, $80
.elseif ::FAULT = 7
        sei
        poke    TIM1BKUP, 99
        poke    TIM1CTLA, $98
:       lda     INTSET
        beq     :-
        sta     INTRST
        spend   1151
        stz     TIM1CTLA
        poke    INTRST, 2
.elseif ::FAULT = 4 || ::FAULT = 8
    .if ::FAULT = 8
        poke    TIM1CNT, 1
        poke    TIM1CTLA, $88
        spend   101
        stz     TIM1CTLA
        stz     TIM1CTLA + 2
    .endif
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
    .if ::FAULT = 1 || ::FAULT = 5 || ::FAULT = 6
        lda     INTSET
    .endif
    .if ::FAULT <> 2
        sta     INTRST
    .endif
    .if ::FAULT = 5 || ::FAULT = 6
      .if ::FAULT = 5
        and     #8
      .else
        dec     a
      .endif
        beq     done
        inc     $10
    .endif
.endif
done:   rti
.endproc
