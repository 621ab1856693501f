; The threads of the switching workloads.

        .include "verdict.inc"

; Counts for ever, with a pattern of its own in A, X, Y and the carry. It fails if one of them
; changes, or if the thread that watches `next` has not run for two of its 65,536-pass rounds.
; `mine` and `next` are bytes. Uses only the NMOS 6502's instructions while all is well.
.macro worker pattern, mine, next
        .local  count, round, pass, damaged
        .pushseg
        .zeropage
count:  .res    2
        .popseg
round:  lda     #0
        sta     count
        sta     count + 1
        lda     #pattern
        ldx     #pattern ^ $55
        ldy     #pattern ^ $AA
        sec
pass:   bcc     damaged
        cmp     #pattern
        bne     damaged
        cpx     #pattern ^ $55
        bne     damaged
        cpy     #pattern ^ $AA
        bne     damaged
        inc     count
        bne     pass
        lsr     mine
        sec
        inc     count + 1
        bne     pass
        rol     next
        lda     next
        and     #%100
        fail_unless_equal "a thread is not running"
        jmp     round
damaged:
        lda     #1
        fail_unless_equal "a register changed"
.endmacro

; Fails unless A is QP_OK.
.macro expect_ok message
        cmp     #QP_OK
        fail_unless_equal message
.endmacro

; Calls a routine with an address in AX, and expects QP_OK.
.macro call_with routine, address
        lda     #<(address)
        ldx     #>(address)
        jsr     routine
        expect_ok .concat(.string(routine), " failed")
.endmacro

.macro preempt_at_100_hz
        ldy     #1
        qp_load_rate 100
        jsr     qp_preempt
        expect_ok "qp_preempt failed"
.endmacro
