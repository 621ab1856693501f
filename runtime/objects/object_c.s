; Deleting an object and setting its timer, from C.

        .include "objects.inc"
        .import qp_objects_pop_two
        .export _qp_object_delete, _qp_object_set_timer

_qp_object_delete:
        tay
        jmp     qp_object_delete
_qp_object_set_timer:
        jsr     qp_objects_pop_two
        jmp     qp_object_set_timer
