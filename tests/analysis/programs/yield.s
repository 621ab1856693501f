; Two coroutines that yield ten times each. SHAPE says how:
;   0  a plain routine           1  through a wrapper        2  by BRK
;   3  resuming by JMP (ind)     4  first frame built with TXS
;   5  the second starts by a jump, with no first frame
;   6  the second by a tail call from a routine that works
;   7  both so
        .include "guest.inc"
        .export yield
        .zeropage
other:  .res    1
rounds: .res    1
resume: .res    2
begun:  .res    1
        .code
        allow_ticks
.macro give_way
    .if ::SHAPE = 1
        jsr     wrapper
    .elseif ::SHAPE = 2
        brk
        nop
    .elseif ::SHAPE = 7
        jsr     step
    .else
        jsr     yield
    .endif
.endmacro

        poke    rounds, 10
.if ::SHAPE = 2
        poke_word $FFFE, yield
        rti_frame $7F, second, 0, other
.elseif ::SHAPE = 4
        jsr     create
.elseif ::SHAPE = 5
        stz     begun
        poke    other, $7F
.else
        rts_frame $7F, second, other
.endif
first:  spend   101
        give_way
        dec     rounds
        bne     first
        halt

.proc second
        spend   51
.if ::SHAPE = 6
        jsr     step
.else
        give_way
.endif
        bra     second
.endproc

.proc step                      ; 6
        spend   31
        jmp     yield           ; 3
.endproc

.proc wrapper                   ; 6
        nop                     ; 2
        jsr     yield
        nop                     ; 2
        rts                     ; 6
.endproc

.proc yield                     ; 6, or 7 for BRK
        lda     other           ; 3
        tsx                     ; 2
        stx     other           ; 3
        tax                     ; 2
        txs                     ; 2
.if ::SHAPE = 2
        rti                     ; 6: 25
.elseif ::SHAPE = 3
        pla                     ; 4
        clc                     ; 2
        adc     #1              ; 2
        sta     resume          ; 3
        pla                     ; 4
        adc     #0              ; 2
        sta     resume+1        ; 3
        jmp     (resume)        ; 6: 44
.elseif ::SHAPE = 5
        lda     begun           ; 3
        bne     :+              ; 3, or 2
        inc     begun           ; 5
        jmp     second          ; 3: 31
:       rts                     ; 6: 30
.else
        rts                     ; 6: 24
.endif
.endproc

.proc create
        tsx
        stx     resume
        ldx     #$7F
        txs
        lda     #>(second - 1)
        pha
        lda     #<(second - 1)
        pha
        tsx
        stx     other
        ldx     resume
        txs
        rts
.endproc
