; Starts C threads.

        .include "c-context.inc"

        .data
past_contexts:
LINKED_BYTES = past_contexts - qp_c_first
        .assert LINKED_BYTES .mod HALF_BYTES = 0 && LINKED_BYTES <= QP_THREADS * HALF_BYTES, lderror

        .code

; Starts the C thread that AX describes. Returns a status. Clobbers A, X and Y.
.proc qp_c_thread_start
        enter_with_object
        lda     #<(LINKED_BYTES - HALF_BYTES)
find:   tay
        beq     invalid
        lda     qp_c_number,y
        cmp     (qp_object)
        beq     found
        tya
        sec
        sbc     #HALF_BYTES
        bra     find
invalid:
        lda     #QP_INVALID
fail:   jmp     qp_fail

found:  sty     offset + 1
        jsr     qp_thread_prepare
        bne     fail
started:
        lda     #OPCODE_JMP
        sta     qp_resume_full
        sta     qp_resume_call
        patch   qp_resume_full, qp_c_resume_full
        patch   qp_resume_call, qp_c_resume_call
        stz     qp_c_lean
        lda     qp_kind,x
        ora     #USES_C
        sta     qp_kind,x
        ldy     #QpThread::c_stack + 1
        lda     (qp_object),y
        pha
        dey
        lda     (qp_object),y
offset: ldy     #0
        cpx     qp_c_owner
        bne     away
        sta     qp_c_sp                 ; an earlier thread of this number left its values in place
        pla
        sta     qp_c_sp + 1
        bra     launch
away:   sta     qp_c_second + KEPT_START + 1,y
        pla
        sta     qp_c_second + KEPT_START + 5,y
launch: lda     qp_c_first_entry,y
        sta     qp_c_entry,x
        jmp     qp_thread_launch
.endproc

        qp_marks
        qp_mark QP_MARK_C_THREAD, qp_c_thread_start::started
        qp_mark QP_MARK_KEY + QP_KEY_WORD, qp_object
        qp_marks_end
