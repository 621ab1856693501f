; Locks. The owner may take its lock again, and must then release it as often.

        .include "private.inc"

; Takes the lock at AX, blocking while another thread has it. Returns a status. Clobbers A, X and Y.
.proc qp_lock
        enter_with_object
        jsr     qp_fast_end
        ldy     #QpLock::owner
        lda     (qp_object),y
        beq     free
        cmp     qp_current
        beq     again
        jmp     qp_block

again:  iny
        lda     (qp_object),y
        inc     a
        bne     store
        lda     #QP_FULL
        jmp     qp_fail

free:   lda     qp_current
store:  sta     (qp_object),y
        plp
        lda     #QP_OK
        rts
.endproc

; Releases the lock at AX, to its first waiter if it has one. Returns a status. Clobbers A, X and Y.
.proc qp_unlock
        enter_with_object
        jsr     qp_fast_end
        ldy     #QpLock::owner
        lda     (qp_object),y
        cmp     qp_current
        bne     foreign
        iny
        lda     (qp_object),y
        beq     release
        dec     a
        bra     qp_lock::store

release:
        dey
        lda     (qp_object)
        beq     qp_lock::store
        sta     (qp_object),y
        jsr     qp_wake_first
        jmp     qp_finish

foreign:
        lda     #QP_INVALID
        jmp     qp_fail
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_lock
        qp_mark QP_MARK_SCHEDULER, qp_unlock
        qp_marks_end
