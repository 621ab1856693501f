; Starts and ends threads. Their stacks are laid from the bottom of the page; main keeps the top.

        .include "private.inc"
        .import qp_rest

EXIT_BYTES = 2                          ; a return address, for a thread that ends in RTS

        .data
qp_stack_free:
        .byte   2                       ; so that S is never 0
qp_c_owner:
        .byte   QP_MAIN
qp_c_entry = * - 1
        .byte   C_ALL, 0, 0, 0
tops = * - 2                            ; by thread: just past its stack, or 0 if it has none yet
        .byte   0, 0, 0
sizes = * - 2
        .byte   0, 0, 0

; Starts the thread that AX describes. Returns a status. Clobbers A, X and Y.
.proc qp_thread_start
        enter_with_object
        jsr     qp_thread_prepare
        beq     qp_thread_launch
        jmp     qp_fail
.endproc

; Lets the prepared thread X run. Reached like qp_finish.
.proc qp_thread_launch
        dec     qp_hold
        plp                             ; planning is too long to keep interrupts masked
        php
        phx
        jsr     qp_plan
        plx
        sei
        inc     qp_hold
        lda     qp_class,x
        sta     qp_rank,x
        cmp     #QP_BACKGROUND
        bne     :+
background:
        patch   qp_rest, qp_nap
        lda     #QP_BACKGROUND
:       jsr     qp_consider
.endproc
qp_launch_hook:
        jmp     qp_finish

; Checks the description at qp_object and builds the first frame. Returns a status and X = thread.
.proc qp_thread_prepare
        jsr     qp_fast_end
        tsx
        ldy     qp_current
        stx     qp_saved_s,y
        lda     (qp_object)
        tax
        dec     a
        dec     a
        cmp     #QP_THREADS - 1
        bcs     invalid
        lda     qp_rank,x
        inc     a
        bne     busy
        ldy     #QpThread::class
        lda     (qp_object),y
        cmp     #QP_BACKGROUND
        beq     :+
        cmp     #QP_NORMAL + 1
        bcs     invalid
:       sta     qp_kind,x
        iny
        lda     (qp_object),y
        cmp     #QP_CONTEXT_BYTES
        bcc     invalid
        ldy     tops,x
        beq     allot
        dec     a
        cmp     sizes,x
        bcc     build
full:   lda     #QP_FULL
        rts
busy:   lda     #QP_BUSY
        rts
invalid:
        lda     #QP_INVALID
        rts

allot:  sta     sizes,x
        adc     #EXIT_BYTES + QP_CONTEXT_BYTES - 1 ; the carry is set; main needs its context too
        bcs     full
        adc     qp_stack_free
        bcs     full
        ldy     qp_saved_s + QP_MAIN
        bne     :+
        ldy     qp_called_s + QP_MAIN
:       sty     main_s + 1
main_s: cmp     #0
        bcs     full
        sbc     #QP_CONTEXT_BYTES - 1
        sta     qp_stack_free
        sta     tops,x

build:  lda     qp_kind,x
        sta     qp_class,x
        lda     tops,x
top:    sec
        sbc     #EXIT_BYTES + QP_CONTEXT_BYTES + 1
        sta     qp_saved_s,x
        phx
        tax
        stz     STACK + 4,x             ; P
        ldy     #QpThread::entry
        lda     (qp_object),y
        sta     STACK + 5,x
        iny
        lda     (qp_object),y
        sta     STACK + 6,x
        lda     #<(qp_thread_exit - 1)
        sta     STACK + 7,x
        lda     #>(qp_thread_exit - 1)
        sta     STACK + 8,x
        plx
built:  lda     #QP_OK
        rts
.endproc

        .code

; Ends the calling thread, and any critical section that it is in.
.proc qp_thread_exit
        sei
        jsr     qp_fast_end
        stz     qp_hold
        ldx     qp_current
        stz     qp_saved_s,x
        stz     qp_kind,x
        stz     qp_c_entry,x
        lda     #ABSENT
        sta     qp_class,x
        jsr     qp_plan
        ldy     qp_current
        lda     #ABSENT
        jmp     qp_suspend
.endproc

        .export _qp_thread_exit := qp_thread_exit

        qp_marks
        qp_mark QP_MARK_BACKGROUND, qp_thread_launch::background
        qp_mark QP_MARK_KEY + QP_KEY_BYTE_X, qp_saved_s
        qp_mark QP_MARK_STACK_TOP, qp_thread_prepare::top
        qp_mark QP_MARK_KEY + QP_KEY_A
        qp_mark QP_MARK_THREAD, qp_thread_prepare::built
        qp_mark QP_MARK_KEY + QP_KEY_WORD, qp_object
        qp_marks_end
