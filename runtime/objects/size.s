; An object's size.

        .include "objects.inc"

        .code

; Sets the size of object Y to A by X, or if A is 0 to its sprite's at its scale.
; Fails with QP_NOT_FOUND, or with QP_INVALID unless both are from 1 to QP_SIZE_MAX.
; Cycles: 140; from a sprite 380, or 730 if it is scaled. Stack: 7.
qp_object_set_size:
        jsr     qp_objects_check_slot
.proc qp_objects_store_size
        cmp     #0
        bne     :+
        jsr     qp_objects_measure
:       cmp     #QP_SIZE_MAX + 1
        bcs     invalid
        dex
        cpx     #QP_SIZE_MAX
        bcs     invalid
        inx
        sta     (qp_object_width),y
        phy
        ldy     #qp_table::widest
        cmp     (qp_objects_selected),y
        bcc     :+
        sta     (qp_objects_selected),y
:       txa
        ldy     #qp_table::tallest
        cmp     (qp_objects_selected),y
        bcc     :+
        sta     (qp_objects_selected),y
:       ply
        sta     (qp_object_height),y
        jmp     qp_heap_ok
invalid:
        jmp     qp_heap_invalid
.endproc
