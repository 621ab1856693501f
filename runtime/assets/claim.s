; The heap block of an asset. Call these in a critical section.

        .include "assets.inc"

        .zeropage
qp_asset_pointer: .res 2

        .data
request:
        .addr   0, 0
        .byte   QP_BLOCK_FIXED, 0, "asset"
        .res    .sizeof(qp_block) - (* - request), 0

        .code

; Claims a fixed block for the open entry and the owner at AX, and makes it the entry's address.
.proc qp_asset_claim
        sta     request + qp_block::owner
        stx     request + qp_block::owner + 1
        copy16  request + qp_block::size, qp_cart_entry + entry::size
        lda     #<request
        ldx     #>request
        jsr     qp_heap_claim_as
        pha
        copy16  qp_cart_entry + entry::address, request + qp_block::data
        pla
        rts
.endproc

; Gives flags A to the block whose data is at qp_asset_pointer. Keeps X.
.proc qp_asset_set_flags
        dec     qp_asset_pointer+1
        ldy     #<QP_BLOCK_FLAGS
        sta     (qp_asset_pointer),y
        rts
.endproc
