; A pass that stops for some trigger bits only.

        .include "objects.inc"
        .import popax
        .export _qp_pass_next_masked

qp_this_pass = qp_objects_record

        .bss
mask:   .res 1

        .code

_qp_pass_next_masked:
        pha
        jsr     popax
        ply

; As qp_pass_next, but trigger bits outside Y stay on their objects and stop nothing.
; Cycles: 25 more, and up to 400 for each object that has trigger bits. Stack: 2 more.
.proc qp_pass_next_masked
        sty     mask
again:  jsr     qp_pass_next
        bit     #QP_REASON_TRIGGER
        beq     done
        pha
        phy
        ldy     #qp_pass::triggers
        lda     (qp_this_pass),y
        tax
        and     mask
        sta     (qp_this_pass),y
        txa
        eor     (qp_this_pass),y
        ply
        sta     (qp_object_triggers),y
        jsr     qp_objects_choose_lane
        sty     qp_objects_slot
        ldy     #qp_pass::triggers
        lda     (qp_this_pass),y
        cmp     #1
        pla
        bcs     stop
        and     #<~QP_REASON_TRIGGER
        bne     stop
        lda     qp_this_pass    ; its reason stays, so that the object is still drawn
        ldx     qp_this_pass+1
        bra     again
stop:   ldy     #qp_pass::reason
        sta     (qp_this_pass),y
        ldy     qp_objects_slot
        ldx     #0
        clc
done:   rts
.endproc
