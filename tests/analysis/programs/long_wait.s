; A switcher that, from its third call on, first waits for 4,096 interrupts. With KERNEL it
; always does, and jumps to a stack of its own for that. With JOB, each pass calls one.
        .include "guest.inc"
        .zeropage
other:  .res    1
ticks:  .res    2
wanted: .res    1
        .code
        poke_word $FFFE, handler
        rts_frame $7F, second, other
        cli
.ifdef KERNEL
        poke    wanted, 16
.endif
        jsr     block
        poke    wanted, 16
        jsr     block
        jsr     block
        halt

second: jsr     block
        bra     second

block:  stz     ticks
        stz     ticks+1
        ldy     other
        tsx
        stx     other
.ifdef KERNEL
        ldx     #$1F
        txs
        jmp     wait
.endif
wait:
.ifdef JOB
        jsr     job
.endif
        lda     ticks+1
        cmp     wanted
        bcc     wait
        tya
        tax
        txs
        rts

job:    rts

handler:
        inc     ticks
        bne     :+
        inc     ticks+1
:       rti
