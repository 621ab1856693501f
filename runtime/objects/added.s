; The pairs of columns that a wide world and long timers add to a table.

        .include "objects.inc"

qp_this_table = qp_objects_table

MOST_EXTRA = 255 - QP_COLUMN_EXTRA      ; so that each column has a number

        .code

; Gives the table at AX support bit Y and two more columns, unless it has that bit. Fails with
; QP_BUSY if it is claimed, or with QP_INVALID if it has too many.
.proc qp_objects_add_columns
        sta     qp_this_table
        stx     qp_this_table+1
        tya
        ldy     #qp_table::support
        ora     (qp_this_table),y
        cmp     (qp_this_table),y
        beq     done
        tax
        ldy     #qp_table::data + 1
        lda     (qp_this_table),y
        beq     :+
        lda     #QP_BUSY
        jmp     qp_heap_fail
:       ldy     #qp_table::extra
        lda     (qp_this_table),y
        cmp     #MOST_EXTRA - 1
        bcc     :+
        jmp     qp_heap_invalid
:       adc     #2
        sta     (qp_this_table),y
        ldy     #qp_table::support
        txa
        sta     (qp_this_table),y
done:   jmp     qp_heap_ok
.endproc

; Returns AX = the column of the selected table that is -A from the end, with carry clear.
.proc qp_objects_added_columns
        clc
        adc     #QP_COLUMN_EXTRA
        clc
        ldy     #qp_table::extra
        adc     (qp_objects_selected),y
        jmp     qp_table_column
.endproc
