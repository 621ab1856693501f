; Making objects in the selected table.

        .include "objects.inc"
        .export _qp_object_make

qp_values    = qp_objects_record
qp_kept_slot = qp_objects_slot
qp_column    = qp_objects_table

.macro fetch field
        ldy     #field
        lda     (qp_values),y
        ldy     qp_kept_slot
.endmacro

.macro copy_field field, to
        fetch   field
        sta     (to),y
.endmacro

        .code

_qp_object_make:
        jsr     qp_object_make
        tya
        rts

; Makes an object from the qp_object at AX in the lowest empty slot, Y. Its extra bytes are 0.
; Fails with QP_FULL, or with QP_INVALID for a size out of range; Y is then QP_NO_OBJECT.
; Cycles: 560, 18 for each slot passed, 34 for each extra byte, and a size from a sprite. Stack: 8.
.proc qp_object_make
        sta     qp_values
        stx     qp_values+1
        ldy     #$FF
search: iny
        cpy     qp_objects_capacity
        bcs     full
        lda     (qp_object_flags),y
        bmi     search
        sty     qp_kept_slot
        bra     fill
full:   lda     #QP_FULL
refuse: ldy     #QP_NO_OBJECT
        jmp     qp_heap_fail
bad_size:
        jsr     qp_objects_erase
        lda     #QP_INVALID
        bra     refuse

fill:   for_each_field copy_field
        fetch   qp_object::scale
        tax
        bne     :+
        lda     #QP_SCALE_ONE
:       sta     (qp_object_scale),y
        fetch   qp_object::height
        tax
        fetch   qp_object::width
        jsr     qp_objects_store_size
        bcc     :+
        jmp     bad_size

:       ldy     #qp_table::extra
        lda     (qp_objects_selected),y
        beq     flags
        tax
        copy16  qp_column, qp_object_extra
        ldy     qp_kept_slot
zero:   lda     #0
        sta     (qp_column),y
        clc
        lda     qp_column
        adc     qp_objects_capacity
        sta     qp_column
        bcc     :+
        inc     qp_column+1
:       dex
        bne     zero

flags:  fetch   qp_object::flags
        ora     #QP_OBJECT_LIVE
        sta     (qp_object_flags),y
        fetch   qp_object::decrement
        tax
        fetch   qp_object::timer
        jmp     qp_objects_store_timer
.endproc
