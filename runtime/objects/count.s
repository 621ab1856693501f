; Counting objects.

        .include "objects.inc"
        .export _qp_table_count := qp_table_count

        .code

; Returns A = the live objects of the table at AX, or 0 if it is not claimed.
; Cycles: those of selecting, 30, and 18 a slot. Stack: 4.
.proc qp_table_count
        jsr     qp_table_select
        ldy     qp_objects_capacity
        beq     done
again:  dey
        lda     (qp_object_flags),y
        bpl     :+
        inx
:       tya
        bne     again
done:   txa
        ldx     #0
        clc
        rts
.endproc
