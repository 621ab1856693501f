; Loading to a new heap block.

        .include "assets.inc"
        .import popa
        .export _qp_load_block

        .code

_qp_load_block:
        pha
        jsr     popa
        tay
        pla

; Loads entry Y into a new block for the owner at AX. The block stays in place during the load.
; Fails as qp_load and qp_heap_claim_as do, and then zeroes the owner. Stack: 28.
qp_load_block:
        pha
        phx
        tya
        ldx     #0

; The same for entry AX, with the owner on the stack.
.proc qp_load_for_pushed
        jsr     qp_cart_open
        bcs     finish
        plx
        pla
        pha
        phx
        jsr     qp_critical_enter
        jsr     qp_asset_claim
        jsr     qp_critical_leave
        bcc     fetch
        jsr     qp_cart_close
        bra     finish
fetch:  jsr     qp_cart_fetch

finish: jsr     qp_critical_enter
        plx
        stx     qp_asset_pointer+1
        plx
        stx     qp_asset_pointer
        pha
        ldy     #1
        bcs     failed
        lda     (qp_asset_pointer),y
        tax
        lda     (qp_asset_pointer)
        sta     qp_asset_pointer
        stx     qp_asset_pointer+1
        lda     #0
        jsr     qp_asset_set_flags
        bra     done
failed: lda     qp_asset_pointer+1
        ora     qp_asset_pointer
        beq     done
        lda     #0
        sta     (qp_asset_pointer),y
        sta     (qp_asset_pointer)
done:   pla
        ldx     #0
        jmp     qp_critical_leave
.endproc
