; Two threads that yield and are also pre-empted, even on their way into and out of a yield.
; By SHAPE, main yields: 0 directly; 1 from an idle routine; 2 from a routine that then runs jobs.
        .include "guest.inc"
        .zeropage
other:  .res    1
rounds: .res    1
        .code
        poke_word $FFFE, switch
        rti_frame $7F, second, 2, other
        poke    rounds, 200
        cli
first:  spend   21
.if SHAPE = 0
        jsr     yield
.elseif SHAPE = 1
        jsr     rest
.else
        jsr     run_jobs
.endif
        dec     rounds
        bne     first
        sei
        halt

second: spend   31
        jsr     yield
        bra     second

rest:   nop
        jsr     yield
        rts

run_jobs:
        jsr     yield
        jsr     job
        jsr     job
        rts

job:    spend   51
        rts

yield:  nop                     ; 6 + 2
        nop                     ; 2
        lda     #>back          ; 2
        pha                     ; 3
        lda     #<back
        pha
        php                     ; 3
        sei                     ; 2: 25
switch: pha                     ; 3
        phx                     ; 3
        lda     other           ; 3
        tsx                     ; 2
        stx     other           ; 3
        tax                     ; 2
        txs                     ; 2
        plx                     ; 4
        pla                     ; 4
        rti                     ; 6: 57 for a yield, 39 for an interrupt
back:   nop
        nop
        rts                     ; 10 more to resume a thread that yielded
