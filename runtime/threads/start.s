; Starts and ends threads. Their stacks are laid from the bottom of the page; main keeps the top.

        .include "private.inc"

EXIT_BYTES = 2                          ; a return address, for a thread that ends in RTS

        .data
qp_uses_c = * - 1
        .byte   C_SWAP, 0, 0, 0

qp_everyone:
        .byte   QP_MAIN, 0, 0, 0, 0
qp_stack_free:
        .byte   1                       ; so that S never wraps

        .bss
tops = * - 2                            ; by thread: just past its stack, or 0 if it has none yet
        .res    QP_THREADS - 1
sizes = * - 2
        .res    QP_THREADS - 1

        .code

; Starts the thread that AX describes. Returns a status. Clobbers A, X and Y.
.proc qp_thread_start
        enter_with_object
        jsr     qp_thread_prepare
        beq     qp_thread_launch
        jmp     qp_fail
.endproc

; Lets the prepared thread X run. Reached like qp_finish.
.proc qp_thread_launch
        lda     qp_class,x
        sta     qp_rank,x
        .assert QP_NORMAL >> 1 = 0 && QP_BACKGROUND >> 1 <> 0, error
        lsr     a
        beq     :+
background:
        nop
:       jsr     qp_consider
        jmp     qp_finish
.endproc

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
:       sta     qp_class,x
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
        cmp     qp_saved_s + QP_MAIN
        bcs     full
        sbc     #QP_CONTEXT_BYTES - 1
        sta     qp_stack_free
        sta     tops,x
        txa
:       iny                             ; from 0, which is main's place
        ldx     qp_everyone,y
        bne     :-
        sta     qp_everyone,y
        tax

build:  stz     qp_needs,x
        stz     qp_uses_c,x
        lda     tops,x
        sec
        sbc     #EXIT_BYTES + 3
        sta     qp_saved_s,x
        phx
        tax
        ldy     #QpThread::entry
        lda     (qp_object),y
        sbc     #1
        sta     STACK + 1,x
        iny
        lda     (qp_object),y
        sbc     #0
        sta     STACK + 2,x
        lda     #<(qp_thread_exit - 1)
        sta     STACK + 3,x
        lda     #>(qp_thread_exit - 1)
        sta     STACK + 4,x
        plx
        lda     #QP_OK
        rts
.endproc

; Ends the calling thread, and any critical section that it is in.
.proc qp_thread_exit
        sei
        jsr     qp_fast_end
        stz     qp_hold
        ldx     qp_current
        lda     #ABSENT
        jmp     qp_suspend
.endproc

        .export _qp_thread_exit := qp_thread_exit

        qp_marks
        qp_mark QP_MARK_BACKGROUND, qp_thread_launch::background
        qp_mark QP_MARK_KEY + QP_KEY_BYTE_X, qp_saved_s
        qp_marks_end
