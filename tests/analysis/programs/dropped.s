; Each of two threads has a yield of its own. Both call one swapper, which drops its own return
; address, so that the other thread's yield is what returns.
        .include "guest.inc"
        .zeropage
other:  .res    1
rounds: .res    1
        .code
        rts_frame $7F, second, other
        poke    rounds, 10
first:  jsr     resume
        dec     rounds
        bne     first
        halt

.proc second
        spend   51
        jsr     yield
        bra     second          ; 3
.endproc

.proc resume                    ; 6
        nop                     ; 2
        jsr     swap
.endproc

.proc yield                     ; 6
        nop                     ; 2
        jsr     swap
.endproc

.proc swap                      ; 6
        pla                     ; 4
        pla                     ; 4
        swap_stacks other       ; 18: 40 in all
.endproc
