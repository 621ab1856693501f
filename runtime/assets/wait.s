; Waiting for the loader.

        .include "cache.inc"
        .export _qp_asset_wait

        .code

; As qp_asset_resolve, but blocks until the load has ended. If it would have to and there is no
; loader it fails with QP_INVALID, or as qp_wait does. Cycles: 500 for a hit. Stack: 16.
.proc qp_asset_wait
        pha
        jsr     qp_asset_pin
        bcs     refused
again:  jsr     qp_critical_enter
        pla
        pha
        jsr     qp_cache_lookup
        lda     slot_status,x
        cmp     #QP_BUSY
        bne     ended
        lda     #QP_INVALID
        ldy     qp_loader_started
        beq     give_up
        inc     qp_loader_waiters
        jsr     qp_critical_leave
        lda     #<qp_loader_done
        ldx     #>qp_loader_done
        jsr     qp_wait
        beq     again
        jsr     qp_critical_enter
        dec     qp_loader_waiters
give_up:
        tay
        pla
        phy
        jsr     qp_asset_unpin
        pla
        jmp     qp_cache_finish

ended:  pla
        dec     slot_pins,x
        jsr     qp_cache_fix
        jmp     qp_cache_answer
refused:
        ply
        rts
.endproc

.proc _qp_asset_wait
        jsr     qp_asset_wait
        bcc     :+
        txa
:       rts
.endproc
