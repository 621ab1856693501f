        .include "private.inc"

; Divides the time by the table at AX: 1 to 254 thread numbers and a 0, which stay in place. The
; present slot counts as its first. Ends any fast option. Returns a status. Clobbers A, X and Y.
.proc qp_slots
        enter_with_object
        ldy     #0
check:  lda     (qp_object),y
        beq     end
        cmp     #QP_THREADS + 1
        bcs     invalid
        iny
        cpy     #255
        bne     check
invalid:
        lda     #QP_INVALID
        jmp     qp_fail

end:    tya
        beq     invalid
        jsr     qp_fast_end
        patch   qp_resume_hook, qp_resume
        lda     qp_object
        sta     qp_slot_read + 1
        stx     qp_slot_read + 2
        stz     qp_slot
        plp
        lda     #QP_OK
        rts
.endproc
