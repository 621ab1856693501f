; The calls on one object, for C. Each one's first argument is the slot.

        .include "objects.inc"
        .import popa
        .export _qp_object_delete, _qp_object_set_flags, _qp_object_trigger
        .export _qp_object_set_timer, _qp_object_set_size

        .code

_qp_object_delete:
        tay
        jmp     qp_object_delete
_qp_object_set_flags:
        jsr     pop_slot
        jmp     qp_object_set_flags
_qp_object_trigger:
        jsr     pop_slot
        jmp     qp_object_trigger
_qp_object_set_timer:
        jsr     pop_two
        jmp     qp_object_set_timer
_qp_object_set_size:
        jsr     pop_two
        jmp     qp_object_set_size

pop_two:
        tax
        jsr     popa
pop_slot:
        pha
        jsr     popa
        tay
        pla
        rts
