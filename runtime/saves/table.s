; Saving and restoring objects. A save holds the table's name, the size of an object, how many there
; are, and then each one: a qp_object and its extra bytes.

        .include "saves.inc"
        .export _qp_save_table := qp_save_table, _qp_restore_table := qp_restore_table

NAME_BYTES = 8

        .bss
values: .tag qp_object
slot:   .res 1
count:  .res 1
index:  .res 1

        .code

; Saves the objects that have QP_OPTION_SAVE. Fails as qp_save_data and qp_table_select do.
; Cycles: see qprof-assets(3). Stack: 22.
.proc qp_save_table
        jsr     qp_save_begin
        bcs     done
        jsr     select
        bcs     failed
        stz     index
head:   jsr     header_byte
        bcs     :+
        jsr     qp_save_put
        bra     head

:       lda     #0
        ldy     #$FF
tally:  pha
        jsr     next_flagged
        pla
        bcs     :+
        inc     a
        bra     tally
:       jsr     qp_save_put

        ldy     #$FF
each:   jsr     next_flagged
        bcs     commit
        jsr     put_object
        ldy     slot
        bra     each
commit: jmp     qp_save_commit
failed: jmp     qp_cart_close
done:   rts
.endproc

; Adds the saved objects to the table. Fails as qp_restore_data does, with QP_DENIED if the name or
; the objects' size differs, or with QP_FULL, and then adds none. Stack: 22.
.proc qp_restore_table
        jsr     qp_restore_begin
        bcs     qp_save_table::done
        jsr     select
        bcs     close
        stz     index
head:   jsr     header_byte
        bcs     same
        sta     count
        jsr     qp_restore_get
        cmp     count
        beq     head
        lda     #QP_DENIED
        bra     close

same:   jsr     qp_restore_get
        sta     count
        jsr     qp_save_point
        jsr     qp_table_count
        clc
        adc     count
        tax
        lda     #QP_FULL
        bcs     close
        cpx     qp_objects_capacity
        beq     each
        bcs     close
each:   lda     count
        .assert QP_OK = 0, error
        beq     close
        dec     count
        jsr     get_object
        bcc     each
close:  jmp     qp_cart_close
.endproc

.proc select
        jsr     qp_save_point
        jmp     qp_table_select
.endproc

; Returns A = the next byte that identifies the table, or carry set after the last.
.proc header_byte
        lda     index
        inc     index
        cmp     #NAME_BYTES
        bcc     name
        bne     done
        ldy     #qp_table::extra
        lda     (qp_objects_selected),y
        adc     #.sizeof(qp_object) - 1
        clc
done:   rts
name:   adc     #qp_table::name
        tay
        lda     (qp_objects_selected),y
        rts
.endproc

; Moves Y on to the next object to save, or sets the carry.
.proc next_flagged
        iny
        cpy     qp_objects_capacity
        bcs     done
        lda     (qp_object_flags),y
        bpl     next_flagged
        lda     (qp_object_options),y
        and     #QP_OPTION_SAVE
        beq     next_flagged
done:   rts
.endproc

.proc put_object
        sty     slot
        lda     #<values
        ldx     #>values
        jsr     qp_object_read
        ldx     #0
field:  phx
        lda     values,x
        jsr     qp_save_put
        plx
        inx
        cpx     #.sizeof(qp_object)
        bne     field
        jsr     first_extra
extra:  beq     done
        ldy     slot
        lda     (qp_save_pointer),y
        jsr     qp_save_put
        jsr     next_extra
        bra     extra
done:   rts
.endproc

.proc get_object
        ldx     #0
field:  phx
        jsr     qp_restore_get
        plx
        sta     values,x
        inx
        cpx     #.sizeof(qp_object)
        bne     field
        lda     #<values
        ldx     #>values
        jsr     qp_object_make
        bcs     done
        sty     slot
        jsr     first_extra
extra:  clc
        beq     done
        jsr     qp_restore_get
        ldy     slot
        sta     (qp_save_pointer),y
        jsr     next_extra
        bra     extra
done:   rts
.endproc

; These point qp_save_pointer at a column of extra bytes, with Z set if there is none.
.proc first_extra
        copy16  qp_save_pointer, qp_object_extra
        ldy     #qp_table::extra
        lda     (qp_objects_selected),y
        sta     index
        rts
.endproc

.proc next_extra
        clc
        lda     qp_save_pointer
        adc     qp_objects_capacity
        sta     qp_save_pointer
        bcc     :+
        inc     qp_save_pointer+1
:       dec     index
        rts
.endproc
