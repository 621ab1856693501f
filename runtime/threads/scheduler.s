; Chooses threads, and switches between them.

        .include "private.inc"

        .export _qp_critical_enter := qp_critical_enter
        .constructor qp_threads_install, 8

; Divides a long way through the scheduler, so that no interrupt waits for all of it.
.macro let_interrupts_in
        dec     qp_hold
        cli
        nop
        sei
        inc     qp_hold
.endmacro

        .zeropage
qp_current: .res 1
qp_turn:    .res 1
qp_object:  .res 2
qp_saved_s: .res QP_THREADS + 1
qp_called_s = * - 1
            .res QP_THREADS

        .data
qp_rank:    .byte ABSENT, QP_NORMAL, ABSENT, ABSENT, ABSENT
qp_class = * - 1
            .byte QP_NORMAL, ABSENT, ABSENT, ABSENT
qp_kind = * - 1
            .byte QP_NORMAL | USES_C, 0, 0, 0
qp_link:    .byte 0, 0, 0, 0, 0
qp_c_lean:  .byte 0

; The tick reads qp_successor, which takes whichever of two places crosses no page.
rotas:      .byte QP_MAIN, 0, 0, 0, QP_MAIN, 0, 0, 0
CROSSES = >(rotas - 1) <> >(rotas + QP_THREADS - 1)
qp_successor = rotas - 1 + CROSSES * QP_THREADS
qp_rota      = rotas - 1 + (1 - CROSSES) * QP_THREADS
qp_heir = * - 1
            .byte 0, 0, 0, 0

; Keeps A, X, Y and the carry. It is here because a pair diverts it.
.proc qp_critical_enter
        dec     qp_hold
::qp_critical_entered := *
        rts
        .res    2                       ; room for a JMP
.endproc

refuse_held:
        cli
refuse: lda     #QP_INVALID
        rts

; Waits behind the threads of the same or a better class.
.proc queue
        lda     qp_hold
        bne     refuse_held
        jsr     qp_fast_end
        lda     (qp_object)
        sta     qp_link                 ; entry 0 stands in for the head
        ldx     qp_current
        stz     qp_saved_s,x
        lda     qp_class,x
        ldy     #0
walk:   phy
        plx
        ldy     qp_link,x
        beq     insert
        cmp     qp_class,y
        bcs     walk
insert: lda     qp_current
        sta     qp_link,x
        tax
        tya
        sta     qp_link,x
        ldy     qp_current
        lda     qp_link
        bra     head
.endproc

; Waits in the list whose head qp_object points to.
qp_block:
        pla
        and     #P_MASKED
        bne     refuse
        lda     qp_hold
        ora     (qp_object)
        bne     queue
        ldy     qp_current
        beq     queue
        sta     qp_link,y
        sta     qp_saved_s,y
        tya
head:   sta     (qp_object)
        lda     #BLOCKED

; Gives the caller, thread Y, the rank in A and runs the best thread. Its qp_saved_s is 0.
.proc qp_suspend
        sta     qp_rank,y
        tsx
        stx     qp_called_s,y
        ldx     qp_turn
        bne     come_back
        ldx     qp_heir,y
        lda     qp_rank,x
        bmi     choose
.endproc

; Runs thread X for the rest of this slot, and for the next one, which would have been its own.
qp_lend:
        stz     qp_successor,x

; Runs thread X, now that the running one is suspended.
.proc qp_enter
        stx     qp_current
        lda     qp_saved_s,x
        beq     called
        tax
        txs
::qp_resume_full := *
        resume_full_frame
called: lda     qp_called_s,x
        tax
        txs
::qp_resume_call := *
        resume_call
.endproc

.proc come_back
        cpx     #QP_THREADS + 1
        bcs     choose
        stz     qp_turn
        bra     qp_enter
.endproc

; Runs the best thread. Among equals, that is the one whose turn it is or the first after it. If
; none can run, interrupts wait for the idle loop, which an urgent thread can then come back to.
choose: best_rank
        bpl     busy
        lda     qp_turn
        beq     idle
        bra     whose
busy:   let_interrupts_in
whose:  lda     qp_turn
        and     #TURN_THREAD
        bne     :+
        tya
:       tax

; The same, but among equals it is X or the first after it.
.proc qp_choose
        lda     #TURN_UNSURE
        tsb     qp_turn
        best_rank
        .assert QP_URGENT = 0, error
        beq     try

        ; An urgent thread goes back to an idle loop that it interrupted, which then chooses.
        ldy     qp_saved_s,x
        beq     :+
        ldy     qp_rank,x
        bmi     qp_switch_to
:       tay
        bpl     try
        stz     qp_turn
::idle := *
        ldx     qp_current
        stz     qp_successor,x
        jsr     qp_idle
        jsr     qp_fast_end
        ldx     qp_current
        stz     qp_saved_s,x
        bra     qp_choose

wrap:   ldx     #0
next:   cpx     #QP_THREADS
        beq     wrap
        inx
try:    cmp     qp_rank,x
        bne     next
        txa
        eor     qp_turn
        and     #TURN_THREAD
        beq     qp_switch_to
        stz     qp_successor,x          ; as qp_lend does
.endproc

; Runs thread X, and notes whom to come back to if it is urgent.
.proc qp_switch_to
        stz     qp_due
        lda     qp_rank,x
        bne     plain
        lda     qp_turn
        and     #<~TURN_DUE
        bit     #TURN_THREAD
        bne     :+
        ora     qp_current
        bra     :+
plain:  lda     #0
:       sta     qp_turn
        jmp     qp_enter
.endproc

; Reached by qp_irq_return, with A pushed.
preempt:
        phx
        phy
        tsx
        ldy     qp_current
        stx     qp_saved_s,y
        lda     qp_kind,y
        .assert USES_C = $80, error
        bpl     qp_run_due              ; any other may have no stack to spare
        let_interrupts_in

; Runs the thread that is due, now that the running one is suspended.
qp_run_due:
        ldx     qp_due
        lda     qp_rota,x
        sta     qp_successor,x
        bra     qp_switch_to

.proc qp_finish
        pla
        and     #P_MASKED
        bne     masked
        ldx     qp_due
        beq     done
        ldx     qp_hold
        bne     done
        ldy     qp_current
        stx     qp_saved_s,y
        tsx
        stx     qp_called_s,y
        bra     qp_run_due
done:   cli
masked: lda     #QP_OK
        rts
.endproc

        .code

qp_fail:
        plp
        tay
        rts

; Waits until a thread can run. Only an urgent one pre-empts this, so that the tick never finds a
; blocked thread with a full frame.
.proc qp_idle
        cli
:       best_rank
        bmi     :-
        sei
        rts
.endproc

; Lets thread X run. Keeps X.
.proc qp_wake
        lda     qp_class,x
woken:  sta     qp_rank,x
.endproc

; Makes thread X due if its rank, in A, is better than that of the one that would run. Keeps X.
.proc qp_consider
        ldy     qp_turn
        bne     unsure
running:
        ldy     qp_current
        cmp     qp_rank,y
        bcs     done
        .assert QP_URGENT = 0, error
        cmp     #QP_URGENT
        beq     due
        lda     qp_rank,y
        bmi     done                    ; the idle loop gives way only to an urgent thread
due:    stx     qp_due
        lda     #TURN_DUE
        tsb     qp_turn
done:   rts

unsure: ldy     qp_current
        beq     fast
        pha
        lda     #TURN_UNSURE
        tsb     qp_turn
        pla
        ldy     qp_due
        beq     running
        cmp     qp_rank,y
        bcc     due
        rts
fast:   jsr     qp_fast_end
        bra     running
.endproc

; For a program that does not run cc65's constructors. Clobbers A.
.proc qp_threads_install
        patch   qp_irq_switch, preempt
        lda     #QP_MAIN
        sta     qp_current
        stz     qp_turn
        stz     qp_saved_s
        rts
.endproc

        qp_marks
        qp_mark QP_MARK_IDLE, qp_idle
        qp_mark QP_MARK_WAKE, qp_wake::woken
        qp_mark QP_MARK_KEY + QP_KEY_BYTE_X, qp_called_s
        qp_marks_end
