; Changing an object's flags and triggers. Y is its slot, and is kept. Each export fails with
; QP_NOT_FOUND unless the object is live. Stack: 5.

        .include "objects.inc"
        .import qp_objects_pop_slot
        .export _qp_object_set_flags, _qp_object_trigger

        .code

_qp_object_set_flags:
        jsr     qp_objects_pop_slot

; Sets the flags to A. Cycles: 110.
.proc qp_object_set_flags
        jsr     qp_objects_check_slot
        ora     #QP_OBJECT_LIVE
        sta     (qp_object_flags),y
        jmp     qp_objects_choose_lane
.endproc

_qp_object_trigger:
        jsr     qp_objects_pop_slot

; Adds the trigger bits in A, which the next pass reports and clears. Cycles: 115.
.proc qp_object_trigger
        jsr     qp_objects_check_slot
        ora     (qp_object_triggers),y
        sta     (qp_object_triggers),y
        jmp     qp_objects_choose_lane
.endproc
