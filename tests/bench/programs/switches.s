; Two threads, pre-empted by a timer about every 200 cycles.

        .include "lynx.inc"
        .export _main

SECOND_STACK = $0180

        .zeropage
other:  .res 1                  ; the stack pointer of the thread that is not running
counts: .res 2

        .code
.proc _main
        sei
        lda #<handler
        sta INTVECTL
        lda #>handler
        sta INTVECTH
        lda #>second
        sta SECOND_STACK
        lda #<second
        sta SECOND_STACK - 1
        stz SECOND_STACK - 2    ; the status register; A, X and Y lie below it
        lda #<(SECOND_STACK - 6)
        sta other
        lda #$1F                ; no interrupt from the display
        sta TIM2CTLA
        lda #59
        sta TIM1BKUP
        lda #$98                ; interrupt, reload, count, 1 us
        sta TIM1CTLA
        cli
        ldx #0
        bra work
.endproc

second: ldx #1
work:   jsr count
        bra work

.proc count
        ldy #4
again:  inc counts,x
        dey
        bne again
        rts
.endproc

.proc handler
        pha
        phx
        phy
        lda #$FF
        sta INTRST
        tsx
        lda other
        stx other
        tax
        txs
        ply
        plx
        pla
        rti
.endproc
