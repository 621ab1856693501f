; Forty threads with one body and four bytes of stack each take ten turns, as does the first.
        .include "guest.inc"
THREADS = 40

        .zeropage
current: .res   1
rounds: .res    1
saved:  .res    THREADS + 1

        .code
.repeat THREADS, i
        rts_frame 3 + 4 * i, body, saved + 1 + i
.endrepeat
        poke    current, 0
        poke    rounds, 10
:       jsr     yield
        dec     rounds
        bne     :-
        halt

body:   nop
        jsr     yield
        bra     body

yield:  ldy     current
        tsx
        stx     saved,y
        dey
        bpl     :+
        ldy     #THREADS
:       sty     current
        ldx     saved,y
        txs
        rts
