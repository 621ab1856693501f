; Two coroutines that yield ten times each. Before its fifth yield, main pushes a frame for a signal
; handler onto the stack of the other.
        .include "guest.inc"
        .zeropage
other:  .res    1
rounds: .res    1
        .code
        poke    rounds, 10
        rts_frame $7F, second, other
first:  lda     rounds
        cmp     #6
        bne     :+
        ldx     other
        lda     #>(handler - 1)
        sta     $100,x
        lda     #<(handler - 1)
        sta     a:$FF,x
        dex
        dex
        stx     other
:       jsr     yield
        dec     rounds
        bne     first
        halt

.proc second
        spend   51
        jsr     yield
        bra     second
.endproc

.proc handler
        spend   31
        rts                     ; 6: 37
.endproc

.proc yield
        swap_stacks other
.endproc
