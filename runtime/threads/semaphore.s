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
done:   lda     #QP_OK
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
        ldy     qp_current
        lda     qp_class,x
        cmp     qp_rank,y
woken:  sta     qp_rank,x
        bcs     later

        ; An urgent waiter runs here and now, if nothing stands in the way.
        .assert QP_URGENT = 0, error
        ora     qp_hold
        ora     qp_due
        ora     qp_needs,x
        bne     later
        pla
        and     #P_MASKED
        bne     masked
        stx     qp_current
        lda     qp_saved_s,x
        tsx
        stx     qp_saved_s,y
        tax
        txs
        lda     #QP_OK
        cli
        rts

masked: stx     qp_due
        bra     qp_wait::done

later:  jsr     qp_consider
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
        qp_mark QP_MARK_KEY + QP_KEY_BYTE_X, qp_saved_s
        qp_marks_end
