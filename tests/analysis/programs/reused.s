; One stack serves two of the kernel's threads in turn: `current` is 1 for the worker's first four
; slices, and 2 for its other six. Main's is 0.
        .include "guest.inc"
        .zeropage
other:  .res    1
current: .res   1
next:   .res    1
rounds: .res    1
        .code
        rts_frame $7F, worker, other
        poke    rounds, 10
first:  lda     #6
        cmp     rounds
        lda     #1
        adc     #0
        sta     next
        jsr     yield
        dec     rounds
        bne     first
        halt

.proc worker
        jsr     serve           ; 6
.endproc

.proc serve
        spend   51
        stz     next            ; 3
        jsr     yield
        bra     serve           ; 3
.endproc

.proc yield
        lda     next
        sta     current
        swap_stacks other
.endproc
