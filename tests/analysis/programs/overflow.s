; Main has 16 bytes of stack above the second thread's, and nests DEPTH calls between two yields.
; With WRAP it first pushes 256 bytes.
        .include "guest.inc"
        .zeropage
other:  .res    1
        .code
.if WRAP
        ldx     #0
:       pha
        inx
        bne     :-
        halt
.endif
        rts_frame $EF, second, other
        jsr     yield
        ldx     #DEPTH
        jsr     nest
        jsr     yield
        halt

second: jsr     yield
        jsr     yield

nest:   dex
        beq     :+
        jsr     nest
:       rts

yield:  swap_stacks other
