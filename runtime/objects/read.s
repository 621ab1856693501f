; Reading an object's values.

        .include "objects.inc"
        .import popa
        .export _qp_object_read

qp_values    = qp_objects_record
qp_kept_slot = qp_objects_slot

.macro copy_field field, from
        lda     (from),y
        ldy     #field
        sta     (qp_values),y
        ldy     qp_kept_slot
.endmacro

        .code

_qp_object_read:
        pha
        jsr     popa
        tay
        pla

; Fills the qp_object at AX from object Y, so that qp_object_make would make its like.
; Fails with QP_NOT_FOUND. Cycles: 380. Stack: 5.
.proc qp_object_read
        jsr     qp_objects_check_slot
        sta     qp_values
        stx     qp_values+1
        sty     qp_kept_slot
        for_each_field copy_field
        copy_field qp_object::flags,     qp_object_flags
        copy_field qp_object::decrement, qp_object_decrement
        copy_field qp_object::width,     qp_object_width
        copy_field qp_object::height,    qp_object_height
        copy_field qp_object::scale,     qp_object_scale
        lda     #0
        sec
        sbc     (qp_object_timer),y
        ldy     #qp_object::timer
        sta     (qp_values),y
        ldy     qp_kept_slot
        jmp     qp_heap_ok
.endproc
