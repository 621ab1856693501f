; Waiting for the loader.

        .include "cache.inc"
        .export _qp_asset_wait

        .code

; As qp_asset_resolve, but blocks until the load has ended. If it would have to and there is no
; loader it fails with QP_INVALID, or as qp_wait does. Cycles: 450 for a hit. Stack: 16.
qp_asset_wait:
        jsr     qp_critical_enter
        jsr     qp_asset_pin

; Goes on from a pin's result, in the critical section that the pin was made in.
.proc qp_cache_await
        bcs     finish
        ldx     slot_older      ; the newest, which the pin keeps for this asset
again:  lda     slot_status,x
        cmp     #QP_BUSY
        bne     ended
        lda     #QP_INVALID
        ldy     qp_loader_started
        beq     give_up
        inc     qp_loader_waiters
        phx
        jsr     qp_critical_leave
        lda     #<qp_loader_done
        ldx     #>qp_loader_done
        jsr     qp_wait
        jsr     qp_critical_enter
        plx
        tay
        beq     again
        dec     qp_loader_waiters
give_up:
        dec     slot_pins,x
        pha
        jsr     qp_cache_fix
        pla
finish: jmp     qp_cache_finish

ended:  dec     slot_pins,x
        jsr     qp_cache_fix
        jmp     qp_cache_answer
.endproc

.proc _qp_asset_wait
        jsr     qp_asset_wait
        bcc     :+
        txa
:       rts
.endproc
