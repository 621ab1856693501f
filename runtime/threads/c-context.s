; C threads. The owner's values stay in cc65's zero page while assembly threads run, and change
; places only when another C thread resumes. Interrupts are served during the copying, on the stack
; of that thread, and only switching is held off.

        .include "c-context.inc"

        .data

; These stand in for the ends of a switch.
.proc qp_c_resume_call
        ldy     qp_current
        ldx     qp_c_away,y
        bne     qp_c_switch
go:     stz     qp_c_lean
        resume_call
.endproc

.proc qp_c_resume_full
        ldy     qp_current
        ldx     qp_c_away,y
        beq     go
::qp_c_switch := *
        dec     qp_hold
        cli
::qp_c_owner = * + 1
        ldx     #AWAY_KEPT * QP_MAIN + AWAY_ALL
        jmp     (savers,x)

::qp_c_switched := *
        sei
        inc     qp_hold
        lda     qp_due
        bne     due
        ldx     qp_saved_s,y
        beq     qp_c_resume_call::go
go:     resume_full_frame
due:    jmp     qp_run_due
.endproc

_qp_c_context1:
        restorer _qp_c_context1, 1
_qp_c_context2:
        restorer _qp_c_context2, 2

        .code

.proc qp_c_save1
        saver   _qp_c_context1, 1
.endproc

.proc qp_c_save2
        saver   _qp_c_context2, 2
.endproc

.proc qp_c_bring
        bring
.endproc

; Starts the C thread that AX describes. Returns a status. Clobbers A, X and Y.
.proc qp_c_thread_start
        enter_with_object
        lda     (qp_object)
        ldx     _qp_c_context3          ; 0 if the game has left it out
        cmp     #3
        beq     :+
        ldx     _qp_c_context4
        cmp     #4
        bne     prepare
:       lda     #QP_INVALID
        cpx     #0
        beq     fail
prepare:
        jsr     qp_thread_prepare
        beq     started
fail:   jmp     qp_fail

started:
        detour  qp_resume_full, qp_c_resume_full
        detour  qp_resume_call, qp_c_resume_call
        stz     qp_c_lean
        lda     qp_kind,x
        ora     #USES_C
        sta     qp_kind,x
        ldy     #QpThread::c_stack + 1
        lda     (qp_object),y
        pha
        dey
        lda     (qp_object),y
        pha
        txa
        .assert AWAY_KEPT = 4, error
        asl     a
        asl     a
        sta     qp_c_away,x
        tay
        sec
        sbc     qp_c_owner
        cmp     #1 - AWAY_ALL
        bcs     :+
        stz     qp_c_owner              ; which was an earlier thread of this number
:       lda     qp_c_restorers - 2,y
        sta     qp_object
        lda     qp_c_restorers - 1,y
        sta     qp_object + 1
        ldy     #1
        pla
        sta     (qp_object),y
        ldy     #5
        pla
        sta     (qp_object),y
        jmp     qp_thread_launch
.endproc

        .rodata

; Both are indexed by a value of qp_c_away.
savers: .addr   qp_c_bring, qp_c_save1, qp_c_save1, qp_c_save2, qp_c_save2
        .addr   _qp_c_context3 + RESTORE_BYTES, _qp_c_context3 + RESTORE_BYTES
        .addr   _qp_c_context4 + RESTORE_BYTES, _qp_c_context4 + RESTORE_BYTES
qp_c_restorers:
        .addr   _qp_c_context1, _qp_c_context1 + SCRATCH_BYTES
        .addr   _qp_c_context2, _qp_c_context2 + SCRATCH_BYTES
        .addr   _qp_c_context3, _qp_c_context3 + SCRATCH_BYTES
        .addr   _qp_c_context4, _qp_c_context4 + SCRATCH_BYTES

        qp_marks
        qp_mark QP_MARK_C_THREAD, qp_c_thread_start::started
        qp_mark QP_MARK_KEY + QP_KEY_WORD, qp_object
        qp_marks_end
