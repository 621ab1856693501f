; The main loop and the handler both add to `total`. The main loop does so just after an interrupt,
; long before the next, so the one instruction between its load and its store is never hit.
; -D MENDED shuts interrupts out there. -D BARE is for --irq-period, and otherwise it is for a Lynx.
; -D OPEN makes the handler go on for 100 cycles with interrupts on.
        .export _main

TIM2CTLA = $FD09
INTRST  = $FD80

        .zeropage
ticks:  .res    1
total:  .res    1

        .code
_main:  sei
        lda     #<handler
        sta     $FFFE
        lda     #>handler
        sta     $FFFF
    .ifndef BARE
        lda     #$9F
        sta     TIM2CTLA
    .endif
        cli
play:   lda     ticks
:       cmp     ticks
        beq     :-
        jsr     think
    .ifdef MENDED
        sei
    .endif
        lda     total
        inc     a
        sta     total
        cli
        jsr     think
        bra     play

.proc think                     ; many instructions, to hide the window among
    .repeat 300
        inx
    .endrepeat
        rts
.endproc

.proc handler
        pha
    .ifndef BARE
        lda     #$FF
        sta     INTRST
    .endif
        inc     ticks
        inc     total
    .ifdef OPEN
        cli
        .res    50, $EA
    .endif
        pla
        rti
.endproc
