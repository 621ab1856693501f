; Changing a table's capacity.

        .include "objects.inc"
        .import popax
        .export _qp_table_resize

qp_this_table = qp_objects_table
qp_from       = qp_heap_block
qp_to         = qp_heap_place

        .bss
old:     .res 1
new:     .res 1

        .code

_qp_table_resize:
        pha
        jsr     popax
        ply

; Gives the table at AX a capacity of Y. Objects keep their slots, so it fails with QP_BUSY if one
; would be cut off. It also fails with QP_INVALID, or as qp_heap_resize does, and changes nothing.
; Cycles: those of qp_heap_resize, 3,500, and 18 for each byte kept. Stack: 14; 16 with compaction.
.proc qp_table_resize
        sta     qp_this_table
        stx     qp_this_table+1
        sty     new
        jsr     qp_table_select
        bcs     done
        lda     new
        jsr     qp_objects_block_size
        bcs     done
        copy16  qp_heap_owner, qp_this_table
        ldy     qp_objects_capacity
        sty     old
        cpy     new
        bcc     extend

        ldy     new
unused: cpy     old
        beq     shrink
        lda     (qp_object_flags),y
        bmi     busy
        iny
        bra     unused
busy:   lda     #QP_BUSY
        jmp     qp_heap_fail
shrink: jsr     qp_heap_locate_owner
        bcs     done
        jsr     close_up
        ldy     new
        jsr     adopt
        jmp     qp_heap_resize
done:   rts

extend: jsr     qp_heap_resize
        bcs     done
        jsr     spread_out
        ldy     old
adopt:  phy
        lda     new
        ldy     #qp_table::capacity
        sta     (qp_this_table),y
        jsr     qp_objects_follow
        ply
        jmp     qp_objects_clear_from
.endproc

; Moves the columns down to their new places, the first one first.
.proc close_up
        ldy     #qp_table::data + 1
        lda     (qp_this_table),y
        sta     qp_from+1
        sta     qp_to+1
        lda     (qp_this_table)
        sta     qp_from
        sta     qp_to
        ldx     #OWN_COLUMNS
        jsr     columns
        sec
        lda     #0
        tay
        jsr     step_up
        ldy     #qp_table::extra
        lda     (qp_this_table),y
        tax
        beq     done
columns:
        ldy     #0
byte:   lda     (qp_from),y
        sta     (qp_to),y
        iny
        cpy     new
        bne     byte
        lda     old
        clc
        jsr     step_up
        dex
        bne     columns
done:   rts
.endproc

; Adds A to qp_from and Y to qp_to, and the carry to both.
.proc step_up
        php
        adc     qp_from
        sta     qp_from
        bcc     :+
        inc     qp_from+1
:       plp
        tya
        adc     qp_to
        sta     qp_to
        bcc     :+
        inc     qp_to+1
:       rts
.endproc

; Moves the columns up to their new places, the last one first.
.proc spread_out
        ldy     #qp_table::data + 1
        clc
        lda     (qp_this_table)
        adc     qp_heap_size
        sta     qp_to
        lda     (qp_this_table),y
        adc     qp_heap_size+1
        sta     qp_to+1
        lda     old
        jsr     qp_objects_block_size
        ldy     #qp_table::data + 1
        lda     (qp_this_table)
        adc     qp_heap_size
        sta     qp_from
        lda     (qp_this_table),y
        adc     qp_heap_size+1
        sta     qp_from+1
        ldy     #qp_table::extra
        lda     (qp_this_table),y
        tax
        beq     :+
        jsr     columns
:       lda     #1
        tay
        jsr     step_down
        ldx     #OWN_COLUMNS
columns:
        lda     old
        ldy     new
        jsr     step_down
        ldy     old
byte:   dey
        lda     (qp_from),y
        sta     (qp_to),y
        tya
        bne     byte
        dex
        bne     columns
        rts
.endproc

; Takes A from qp_from and Y from qp_to.
.proc step_down
        eor     #$FF
        sec
        adc     qp_from
        sta     qp_from
        bcs     :+
        dec     qp_from+1
:       tya
        eor     #$FF
        sec
        adc     qp_to
        sta     qp_to
        bcs     :+
        dec     qp_to+1
:       rts
.endproc
