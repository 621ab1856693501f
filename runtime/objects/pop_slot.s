; The arguments of the C calls on one object. Each one's first is the slot.

        .import popa
        .export qp_objects_pop_two, qp_objects_pop_slot

; Returns Y = the slot, A = the second argument and X = the third.
qp_objects_pop_two:
        tax
        jsr     popa

; Returns Y = the slot, and keeps A and X.
qp_objects_pop_slot:
        pha
        jsr     popa
        tay
        pla
        rts
