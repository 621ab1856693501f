; A thread that is always busy. It wakes main once and gives way, and then again and does not.
        .include "guest.inc"
.if MARKED
        .include "qp_marks.inc"
.endif
        .zeropage
other:  .res    1
        lynx_start
        ldx     #$FF
        txs
        rts_frame $7F, second, other
made:   jsr     yield
        jsr     yield
        bra     made

.proc second
        spend   101
wake:   nop                     ; 2
        spend   1001
        jsr     yield
again:  nop
:       inc     $80
        bra     :-
.endproc

yield:  swap_stacks other       ; 24

.if MARKED
        qp_marks
        qp_mark QP_MARK_BACKGROUND, made
        qp_mark QP_MARK_KEY + QP_KEY_BYTE, other
        qp_mark QP_MARK_WAKE, second::wake
        qp_mark QP_MARK_KEY + QP_KEY_BYTE, other
        qp_mark QP_MARK_WAKE, second::again
        qp_mark QP_MARK_KEY + QP_KEY_BYTE, other
        qp_marks_end
.endif
