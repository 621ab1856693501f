; Restoring to a new heap block.

        .include "saves.inc"
        .export _qp_restore_block := qp_restore_block

        .code

; Claims a block of the saved size, owned by `data`, and restores to it. Fails as qp_restore_data
; and qp_heap_claim do. No other thread may move blocks meanwhile. Stack: 22.
.proc qp_restore_block
        jsr     qp_restore_begin
        bcs     done
        jsr     qp_critical_enter
        lda     qp_save_record
        adc     #qp_save::data
        sta     qp_heap_owner
        lda     qp_save_record+1
        adc     #0
        sta     qp_heap_owner+1
        copy16  qp_heap_size, qp_save_length
        jsr     qp_heap_claim
        jsr     qp_critical_leave
        bcs     failed
        jmp     qp_restore_copy
failed: jmp     qp_cart_close
done:   rts
.endproc
