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
        bit     #P_MASKED
        bne     refuse
        ldx     qp_hold
        beq     allowed
refuse: pha
        lda     #QP_INVALID
::qp_fail := *
        plp
        tay
        rts

queue:  sta     qp_link                 ; entry 0 stands in for the head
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
        bra     head

fast:   jsr     qp_fast_end
allowed:
        ldx     qp_current
        beq     fast
        lda     (qp_object)
        bne     queue
        stz     qp_link,x
        txa
head:   sta     (qp_object)
        lda     #BLOCKED
.endproc

; Gives the caller, thread X, the rank in A and runs the best thread. Among equals, that is the owner
; of the slot or the first after it.
.proc qp_suspend
        sta     qp_rank,x
        ldx     qp_turn
.endproc

; Runs the best thread. Among equals, that is X or the first after it.
.proc qp_choose
        lda     qp_rank + 1
        and     qp_rank + 2
        and     qp_rank + 3
        and     qp_rank + 4
        bpl     try
        tsx
        ldy     qp_current
        stx     qp_saved_s,y            ; the key of its wake-up, for qprof
        jsr     qp_idle
        bra     run_due

wrap:   ldx     #0
next:   cpx     #QP_THREADS
        beq     wrap
        inx
try:    cmp     qp_rank,x
        bne     next
.endproc

; Suspends the caller and runs thread X.
.proc qp_switch_to
        stz     qp_due
        ldy     qp_current
        lda     qp_rank,x
        .assert QP_URGENT = 0, error
        beq     qp_exchange
        stx     qp_turn
.endproc

; Suspends the caller, thread Y, and runs thread X. Nothing is due, and qp_turn is up to date.
.proc qp_exchange
        stx     qp_current
        .assert C_SWAP = $40, error
        bit     qp_needs,x
        tsx
        stx     qp_saved_s,y
        ldy     qp_current
        bvs     qp_c_hook
.endproc
qp_resume_hook:
        jmp     qp_resume
qp_c_hook:
        jmp     qp_resume

.proc qp_resume
        ldx     qp_saved_s,y
        txs
        ldx     qp_current
        .assert FULL_FRAME = $80, error
        asl     qp_needs,x              ; which leaves 0
        bcc     ::unmask
        resume_full_frame
.endproc

; Reached by qp_irq_return, with A pushed.
preempt:
        phx
        phy
        ldx     qp_current
        lda     #FULL_FRAME
        sta     qp_needs,x
run_due:
        ldx     qp_due
        bra     qp_switch_to

.proc qp_finish
        pla
        and     #P_MASKED
        eor     #P_MASKED
        .assert QP_OK = 0, error
        beq     masked
        lda     qp_hold
        bne     ::unmask
        ldx     qp_due
        bne     qp_switch_to
::unmask := *
        lda     #QP_OK
        cli                             ; no interrupt comes until the RTS has ended the switch
masked: rts
.endproc

        .code

; Waits until a handler has made a thread due.
.proc qp_idle
        dec     qp_hold
        cli
:       lda     qp_due
        beq     :-
        sei
        inc     qp_hold
        rts
.endproc

; Makes thread X due if it is better than the one that would run otherwise. Keeps X.
.proc qp_consider
        ldy     qp_due
        bne     compare
        cpx     qp_current              ; it blocked, and nothing else could run
        beq     better
        ldy     qp_current
        bne     compare
        jsr     qp_fast_end
        bra     qp_consider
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
