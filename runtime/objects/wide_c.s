; qp_object_place() for C. Assembly writes the columns.

        .include "objects.inc"
        .import popa, popax
        .export _qp_object_place

qp_new_y = qp_objects_record
qp_new_x = qp_objects_table

        .code

.proc _qp_object_place
        sta     qp_new_y
        stx     qp_new_y+1
        jsr     popax
        sta     qp_new_x
        stx     qp_new_x+1
        jsr     popa
        tay
        jsr     qp_objects_check_slot
        .assert WIDE_WORLD = $40, error
        bit     qp_objects_support
        bvs     :+
        jmp     qp_heap_invalid
:       lda     qp_new_x
        sta     (qp_object_x),y
        lda     qp_new_x+1
        sta     (qp_object_x_high),y
        lda     qp_new_y
        sta     (qp_object_y),y
        lda     qp_new_y+1
        sta     (qp_object_y_high),y
        jmp     qp_heap_ok
.endproc
