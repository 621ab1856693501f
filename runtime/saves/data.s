; Saving and restoring plain bytes.

        .include "saves.inc"
        .export _qp_save_data := qp_save_data, _qp_restore_data := qp_restore_data

        .code

; Saves the bytes. Fails with QP_INVALID for an area that does not suit the chip, QP_FULL, or
; QP_DAMAGED if there is no chip or a write did not take. The previous save then stands.
; Cycles: see qprof-assets(3). Stack: 20.
.proc qp_save_data
        jsr     qp_save_begin
        bcs     done
        jsr     qp_save_point
each:   jsr     compare_size
        beq     commit
        lda     (qp_save_pointer)
        jsr     qp_save_put
        bcs     commit
        jsr     advance
        bra     each
commit: jmp     qp_save_commit
done:   rts
.endproc

; Restores them. Fails with QP_INVALID, QP_NOT_FOUND if nothing is saved, or QP_FULL if there are
; more than `size`, and then changes nothing. Cycles: see qprof-assets(3). Stack: 20.
.proc qp_restore_data
        jsr     qp_restore_begin
        bcs     qp_save_data::done
        jsr     compare_size
        bcs     qp_restore_copy
        lda     #QP_FULL
        jmp     qp_cart_close
.endproc

; Reads the open save to `data`, sets `size`, and closes.
.proc qp_restore_copy
        ldy     #qp_save::size
        lda     qp_save_length
        sta     (qp_save_record),y
        iny
        lda     qp_save_length+1
        sta     (qp_save_record),y
        jsr     qp_save_point
each:   jsr     qp_save_count_down
        bcc     done
        jsr     qp_restore_get
        sta     (qp_save_pointer)
        jsr     advance
        bra     each
done:   lda     #QP_OK
        jmp     qp_cart_close
.endproc

; Compares `size` with qp_save_length, for Z and the carry.
.proc compare_size
        ldy     #qp_save::size + 1
        lda     (qp_save_record),y
        cmp     qp_save_length+1
        bne     :+
        dey
        lda     (qp_save_record),y
        cmp     qp_save_length
:       rts
.endproc

.proc advance
        inc     qp_save_pointer
        bne     :+
        inc     qp_save_pointer+1
:       rts
.endproc
