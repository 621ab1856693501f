; Looking without asking.

        .include "cache.inc"
        .export _qp_asset_status := qp_asset_status

        .code

; Succeeds if asset A is loaded. Fails with QP_BUSY if it is on its way, QP_EMPTY if it is not, or
; with what made its last load fail. It does not count as a use. Cycles: 115. Stack: 4.
.proc qp_asset_status
        jsr     qp_critical_enter
        jsr     qp_cache_lookup
        bcs     done
        beq     empty
        lda     slot_status,x
        and     #<~ASK
        bne     done
        ldy     slot_data+1,x
        bne     done
empty:  lda     #QP_EMPTY
done:   jmp     qp_cache_finish
.endproc
