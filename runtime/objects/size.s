; An object's size.

        .include "objects.inc"

        .code

; The body of qp_object_set_size.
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
