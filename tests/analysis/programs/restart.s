; Main starts `worker` three times on one stack, then `next`, whose entry follows the JSR by which
; `worker` exits.
        .include "guest.inc"
        .zeropage
other:  .res    1
        .code
.repeat 3
        rts_frame $7F, worker, other
        jsr     yield
.endrepeat
        rts_frame $7F, next, other
        jsr     yield
        halt

worker: spend   11
        jsr     exit
next:   spend   21
        jsr     exit

yield:  swap_stacks other

exit:   ldx     other
        txs
        rts
