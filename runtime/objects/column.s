; Finding a column by number.

        .include "objects.inc"
        .export _qp_table_column := qp_table_column

        .code

; Returns AX = the address of column A of the selected table; or 0, with carry set, if there is no
; such column. Cycles: 40; for the user's columns 55, and 15 for each one passed. Stack: 2.
.proc qp_table_column
        ldy     qp_objects_capacity
        beq     none
        cmp     #QP_COLUMN_EXTRA
        bcs     extra
        asl     a
        tay
        lda     qp_object_options,y
        ldx     qp_object_options+1,y
        rts
extra:  sbc     #QP_COLUMN_EXTRA
        ldy     #qp_table::extra
        cmp     (qp_objects_selected),y
        bcs     none
        tay
        lda     qp_object_extra
        ldx     qp_object_extra+1
        iny
        bra     test
again:  next_column qp_objects_capacity
test:   dey
        bne     again
        rts
none:   lda     #0
        jmp     qp_heap_fail
.endproc
