        .include "private.inc"

; Wakes the first thread of the list whose head qp_object points to. A = that thread.
.proc qp_wake_first
        tax
        lda     qp_link,x
        sta     (qp_object)
.endproc

; Lets thread X run. Clobbers A and Y.
.proc qp_wake
        lda     qp_class,x
woken:  sta     qp_rank,x
        jmp     qp_consider
.endproc

        qp_marks
        qp_mark QP_MARK_WAKE, qp_wake::woken
        qp_mark QP_MARK_KEY + QP_KEY_BYTE_X, qp_saved_s
        qp_marks_end
