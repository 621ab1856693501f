; Chooses threads, and switches between them.

        .include "private.inc"

        .constructor qp_threads_install, 8

        .zeropage
qp_current: .res 1
qp_object:  .res 2
qp_saved_s: .res QP_THREADS + 1
qp_rank:    .res QP_THREADS + 1

behind = qp_saved_s                     ; the thread that a new waiter goes behind

        .data
qp_class = * - 1
           .byte QP_NORMAL, 0, 0, 0
qp_needs = * - 1
           .byte 0, 0, 0, 0
qp_link:   .byte 0, 0, 0, 0, 0
qp_turn:   .byte QP_MAIN

; Waits in the list whose head qp_object points to, behind the threads of the same or a better class.
.proc qp_block
        pla
        pha
        and     #P_MASKED
        ora     qp_hold
        bne     refuse
        pla
        ldx     qp_current
        bne     :+
        jsr     qp_fast_end
        ldx     qp_current
:       lda     (qp_object)
        sta     qp_link                 ; entry 0 stands in for the head
        ldy     #0
walk:   sty     behind
        lda     qp_link,y
        beq     insert
        tay
        lda     qp_class,x
        cmp     qp_class,y
        bcs     walk
        tya
insert: sta     qp_link,x
        txa
        ldy     behind
        sta     qp_link,y
        lda     qp_link
        sta     (qp_object)
        lda     #BLOCKED
        sta     qp_rank,x
        bra     qp_suspend

refuse: lda     #QP_INVALID
.endproc

.proc qp_fail
        plp
        tay
        rts
.endproc

; Suspends the caller and runs the best thread. Among equals, that is the owner of the slot or the
; first after it.
.proc qp_suspend
        lda     qp_turn
        dec     a
.endproc

; The same, but among equals the first after thread A.
.proc qp_suspend_after
        tsx
        ldy     qp_current
        stx     qp_saved_s,y
        tay
        lda     qp_rank + 1
        and     qp_rank + 2
        and     qp_rank + 3
        and     qp_rank + 4
        bpl     next
        jsr     qp_idle
        bra     run

wrap:   ldy     #0
next:   cpy     #QP_THREADS
        beq     wrap
        iny
        cmp     qp_rank,y
        bne     next
        bra     run
.endproc

; Reached by qp_irq_return, with A pushed.
preempt:
        phx
        phy
        ldy     qp_due

; Suspends the running thread, whose full frame is on the stack, and runs thread Y.
.proc qp_preempt_for
        ldx     qp_current
        lda     #FULL_FRAME
        sta     qp_needs,x
.endproc

; Suspends the caller and runs thread Y.
.proc qp_switch_to
        tsx
        txa
        ldx     qp_current
        sta     qp_saved_s,x
.endproc

run:    stz     qp_due
        sty     qp_current
        lda     qp_rank,y
        .assert QP_URGENT = 0, error
        beq     :+
        sty     qp_turn
:       lda     qp_needs,y
        .assert C_SWAP = $40, error
        asl     a
        bmi     qp_c_hook
qp_resume_hook:
        jmp     qp_resume
qp_c_hook:
        jmp     qp_resume

.proc qp_resume
        ldx     qp_saved_s,y
        txs
        lda     qp_needs,y
        asl     a
        lda     #QP_OK
        sta     qp_needs,y
        bcs     full
        cli
        rts
full:   resume_full_frame
.endproc

.proc qp_finish
        pla
        and     #P_MASKED
        bne     masked
        lda     qp_hold
        bne     held
        ldy     qp_due
        bne     qp_switch_to
held:   cli
masked: lda     #QP_OK
        rts
.endproc

        .code

; Waits until a handler has woken a thread, and returns it in Y.
.proc qp_idle
        dec     qp_hold
        cli
:       ldy     qp_due
        beq     :-
        sei
        ldy     qp_due
        inc     qp_hold
        rts
.endproc

; Makes thread X due if it is better than the one that would run otherwise. Keeps X.
.proc qp_consider
        ldy     qp_due
        bne     compare
        jsr     qp_fast_end
        ldy     qp_current
        cpx     qp_current              ; it blocked, and nothing else could run
        beq     better
compare:
        lda     qp_rank,x
        cmp     qp_rank,y
        bcs     done
better: stx     qp_due
done:   rts
.endproc

; For a program that does not run cc65's constructors. Clobbers A.
.proc qp_threads_install
        patch   qp_irq_switch, preempt
        lda     #QP_MAIN
        sta     qp_current
        .assert QP_NORMAL = QP_MAIN && QP_URGENT = 0, error
        sta     qp_rank + QP_MAIN
        stz     qp_rank
        lda     #ABSENT
        sta     qp_rank + 2
        sta     qp_rank + 3
        sta     qp_rank + 4
        rts
.endproc

        qp_marks
        qp_mark QP_MARK_IDLE, qp_idle
        qp_marks_end
