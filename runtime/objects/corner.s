; Telling whether two objects of a wide world are close. A search looks at low bytes alone, and then
; asks this of each pair that it finds.

        .include "objects.inc"

qp_column = qp_objects_table

        .zeropage
table:  .res 2

        .bss
stride: .res 1
lows:   .res 2                  ; x and y
highs:  .res 2
noted:  .res 4

        .code

; Notes where object Y of the table at AX is. Cycles: 400. Stack: 7.
.proc qp_objects_note_corner
        jsr     read_corner
        copy16  noted, lows
        copy16  noted+2, highs
        rts
.endproc

; Carry set unless object Y of the table at AX is within 128 pixels of that one, both ways.
.proc qp_objects_test_corner
        jsr     read_corner
        ldx     #1
axis:   sec
        lda     lows,x
        sbc     noted,x
        tay
        lda     highs,x
        sbc     noted+2,x
        cpy     #$80
        adc     #0
        cmp     #1
        bcs     done
        dex
        bpl     axis
done:   rts
.endproc

.proc read_corner
        sta     table
        stx     table+1
        sty     qp_objects_slot
        ldy     #qp_table::capacity
        lda     (table),y
        sta     stride
        .assert QP_COLUMN_X = 1 && QP_COLUMN_Y = 2, error
        ldx     #0
        clc
        jsr     read_columns
        sta     lows
        stx     lows+1

        ldy     #qp_table::extra
        lda     (table),y
        clc
        adc     #OWN_COLUMNS - 2
        lsr     a
        sta     qp_column
        lda     #0
        ldx     #8
multiply:
        bcc     :+
        clc
        adc     stride
:       ror     a
        ror     qp_column
        dex
        bne     multiply
        tax
        lda     qp_column
        sec                     ; for the lane's one byte more
        jsr     read_columns
        sta     highs
        stx     highs+1
        rts
.endproc

; Returns A and X = the slot's bytes in the two columns from AX and the carry into the block.
.proc read_columns
        .assert qp_table::data = 0, error
        adc     (table)
        sta     qp_column
        txa
        ldy     #1
        adc     (table),y
        sta     qp_column+1
        lda     qp_objects_slot
        .assert 2 * COLLIDE_SLOTS <= 256, error
        adc     stride
        tay
        lda     (qp_column),y
        tax
        ldy     qp_objects_slot
        lda     (qp_column),y
        rts
.endproc
