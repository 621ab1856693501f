; Finding objects by a field.

        .include "objects.inc"
        .export _qp_scan_next

qp_this_scan = qp_objects_record
qp_column    = qp_objects_table

        .bss
mask:   .res 1
value:  .res 1
invert: .res 1                  ; $80 when a field must differ from `value`

        .code

_qp_scan_next:
        jsr     qp_scan_next
        tya
        rts

; Returns Y = the next live slot that matches the qp_scan at AX, and selects its table. At the end,
; or for a column that does not exist, it fails with QP_EMPTY and Y = QP_NO_OBJECT.
; Cycles: those of selecting, 210, and up to 44 a slot. Stack: 4.
.proc qp_scan_next
        sta     qp_this_scan
        stx     qp_this_scan+1
        ldy     #qp_scan::table + 1
        lda     (qp_this_scan),y
        tax
        lda     (qp_this_scan)
        jsr     qp_table_select
        ldy     #qp_scan::column
        lda     (qp_this_scan),y
        jsr     qp_table_column
        bcs     end
        sta     qp_column
        stx     qp_column+1
        ldy     #qp_scan::mask
        lda     (qp_this_scan),y
        sta     mask
        stz     value
        ldy     #qp_scan::kind
        lda     (qp_this_scan),y
        sta     invert
        bmi     :+
        ldy     #qp_scan::value
        lda     (qp_this_scan),y
        sta     value
:       ldy     #qp_scan::next
        lda     (qp_this_scan),y
        tay
        dey
again:  iny
        cpy     qp_objects_capacity
        bcs     end
        lda     (qp_object_flags),y
        bpl     again
        lda     (qp_column),y
        and     mask
        eor     value
        cmp     #1
        ror     a
        eor     invert
        bmi     again
        tya
        tax
        inc     a
        ldy     #qp_scan::next
        sta     (qp_this_scan),y
        txa
        tay
        jmp     qp_heap_ok
end:    lda     #QP_EMPTY
        ldy     #QP_NO_OBJECT
        jmp     qp_heap_fail
.endproc
