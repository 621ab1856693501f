; Keeps the search of collide.s from giving pairs that overlap only in their low bytes.

        .include "objects.inc"
        .importzp qp_collide_first_table, qp_collide_second_table
        .import qp_collide_check, qp_collide_refuse, qp_collide_pair, qp_collide_miss
        .import qp_collide_found

        .bss
support: .res 1                 ; of the tables in the search

        .code

; Keeps X.
.proc qp_objects_widen_collide
        divert  qp_collide_check, JMP_OPCODE, check
        divert  qp_collide_pair, JMP_OPCODE, filter
        rts
.endproc

; In: Y = the offset of a table's support, and A = the first table's.
.proc check
        sta     support
        eor     (qp_collide_second_table),y
        and     #QP_TABLE_COLLIDE | WIDE_WORLD
        bne     refuse
        bit     support
        bpl     refuse
        jmp     qp_collide_check + 4
refuse: jmp     qp_collide_refuse
.endproc

; In: Y and X = the slots.
.proc filter
        .assert WIDE_WORLD = $40, error
        bit     support
        bvc     close
        phy
        phx
        lda     qp_collide_first_table
        ldx     qp_collide_first_table+1
        jsr     qp_objects_note_corner
        ply
        phy
        lda     qp_collide_second_table
        ldx     qp_collide_second_table+1
        jsr     qp_objects_test_corner
        plx
        ply
        bcc     close
        jmp     qp_collide_miss
close:  sty     qp_collide_found + 1
        jmp     qp_collide_pair + 3
.endproc
