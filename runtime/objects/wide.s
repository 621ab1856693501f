; Tables in a wide world, where each coordinate has a high byte.

        .include "objects.inc"
        .import qp_objects_bound
        .export _qp_table_use_wide_world := qp_table_use_wide_world
        .exportzp _qp_object_x_high := qp_object_x_high, _qp_object_y_high := qp_object_y_high

        .zeropage
qp_object_x_high: .res 2
qp_object_y_high: .res 2

        .bss
qp_objects_support: .res 1      ; of the selected table

        .code

; Puts the table at AX in the wide world. Fails with QP_BUSY if it is claimed, or with QP_INVALID if
; it has over 235 extra bytes. Cycles: 220. Stack: 4.
.proc qp_table_use_wide_world
        pha
        divert  qp_objects_bound, JMP_OPCODE, bind
        jsr     qp_objects_widen_pass
        jsr     qp_objects_widen_collide
        pla
        ldy     #WIDE_WORLD
        jmp     qp_objects_add_columns
.endproc

; Ends the selecting of any table.
.proc bind
        ldy     #qp_table::support
        lda     (qp_objects_selected),y
        sta     qp_objects_support
        and     #WIDE_WORLD
        beq     done
        lda     #<-2
        jsr     qp_objects_added_columns
        sta     qp_object_x_high
        stx     qp_object_x_high+1
        next_column qp_objects_capacity
        sta     qp_object_y_high
        stx     qp_object_y_high+1
done:   jmp     qp_heap_ok
.endproc
