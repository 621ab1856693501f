; Counting semaphores. A signal goes straight to the first waiter, and is counted only if there is
; none.

        .include "private.inc"

; Takes one from the semaphore at AX, blocking while it has none.
; Returns a status. Clobbers A, X and Y.
.proc qp_wait
        enter_with_object
        ldy     #QpSemaphore::count
        lda     (qp_object),y
        bne     :+
        jmp     qp_block
:       dec     a
store:  sta     (qp_object),y
        plp
        lda     #QP_OK
        rts
.endproc

; Adds one to the semaphore at AX, or wakes its first waiter. Returns a status. Clobbers A, X and Y.
.proc qp_signal
        enter_with_object
        lda     (qp_object)
        beq     count
        tax
        lda     qp_link,x
        sta     (qp_object)

        ; An urgent waiter that leaves cc65's zero page alone runs here and now, if it may.
        .assert QP_URGENT = 0, error
        lda     qp_kind,x
        ora     qp_hold
        ora     qp_turn
        bne     later
        pla
        and     #P_MASKED
        bne     masked
woken:  stz     qp_rank,x
        ldy     qp_current
        sty     qp_turn
        sta     qp_saved_s,y
        stx     qp_current
        tsx
        stx     qp_called_s,y
        ldy     qp_current
        ldx     qp_called_s,y
        txs
        tax                             ; A = QP_OK, and this sets Z
        cli
        rts

masked: pha
later:  jsr     qp_wake
        jmp     qp_finish

count:  ldy     #QpSemaphore::count
        lda     (qp_object),y
        inc     a
        bne     qp_wait::store
        lda     #QP_FULL
        jmp     qp_fail
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_wait
        qp_mark QP_MARK_SCHEDULER, qp_signal
        qp_mark QP_MARK_WAKE, qp_signal::woken
        qp_mark QP_MARK_KEY + QP_KEY_BYTE_X, qp_called_s
        qp_marks_end
