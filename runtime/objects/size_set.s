; Changing an object's size.

        .include "objects.inc"
        .import qp_objects_pop_two
        .export _qp_object_set_size

_qp_object_set_size:
        jsr     qp_objects_pop_two

; Sets the size of object Y to A by X, or if A is 0 to its sprite's at its scale.
; Fails with QP_NOT_FOUND, or with QP_INVALID unless both are from 1 to QP_SIZE_MAX.
; Cycles: 140; from a sprite 385, or 735 if it is scaled. Stack: 7.
qp_object_set_size:
        jsr     qp_objects_check_slot
        jmp     qp_objects_store_size
