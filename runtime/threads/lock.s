; Locks. The owner may take its lock again, and must then release it as often. It has the class of
; the best thread that waits for it, directly or through other locks.

        .include "private.inc"

        .bss
awaited = * - 1                         ; by thread: the owner of the lock that it waits for, or 0
        .res    QP_THREADS

        .data                           ; patches itself

; Takes the lock at AX, blocking while another thread has it. Returns a status. Clobbers A, X and Y.
.proc qp_lock
        enter_with_object
        jsr     qp_fast_end
        ldy     #QpLock::owner
        lda     (qp_object),y
        beq     free
        cmp     qp_current
        bne     wait
        iny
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

wait:   tay
        pla
        pha
        and     #P_MASKED
        ora     qp_hold
        bne     block                   ; which refuses
waits:  phx
        lda     qp_object
        pha
        tya
        ldx     qp_current
        sta     awaited,x
        lda     #0                      ; the caller's P, as far as it matters
        tax
        jsr     inherit
        lda     #TURN_UNSURE
        tsb     qp_turn
        pla
        sta     qp_object
        pla
        sta     qp_object + 1
block:  jmp     qp_block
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
        tax
        stz     awaited,x
        lda     qp_link,x
        sta     (qp_object)
behind: beq     :+
        tay
        txa
        sta     awaited,y
        lda     qp_link,y
        bra     behind
:       pla
        pha
        ldy     qp_current
        jsr     inherit
        jsr     qp_wake
        jmp     qp_finish

foreign:
        lda     #QP_INVALID
        jmp     qp_fail
.endproc

; Works out the classes of thread Y, and of thread X unless that is 0. Meanwhile interrupts are as
; they were for the caller, whose P is in A. Keeps X.
.proc inherit
        phx
        dec     qp_hold
        pha
        plp
        stz     changes
        jsr     reclass
        ply
        phy
        beq     :+
        jsr     reclass
:
::changes = * + 1
        lda     #0
        beq     :+
        jsr     qp_plan
:       sei
        inc     qp_hold
        plx
        rts
.endproc

; Gives thread Y the best of its own class and its waiters', and passes any change on.
.proc reclass
        lda     qp_kind,y
        and     #<~USES_C
        sty     thread + 1
        ldx     #QP_THREADS
each:   ldy     awaited,x
thread: cpy     #0
        bne     next
        and     qp_class,x
next:   dex
        bne     each
        ldy     thread + 1
        cmp     qp_class,y
        beq     done
        inc     changes
        sta     qp_class,y              ; before the rank, which a handler may copy from it
        ldx     qp_rank,y
        bmi     :+
        sta     qp_rank,y
:       lda     awaited,y
        tay
        bne     reclass
done:   rts
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_lock
        qp_mark QP_MARK_SCHEDULER, qp_unlock
        qp_mark QP_MARK_LOCK_WAIT, qp_lock::waits
        qp_mark QP_MARK_KEY + QP_KEY_WORD, qp_object
        qp_mark QP_MARK_LOCK_GIVE, qp_unlock::release
        qp_mark QP_MARK_KEY + QP_KEY_WORD, qp_object
        qp_marks_end
