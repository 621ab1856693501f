; What the asset modules share.

        .include "qp_assets.inc"
        .include "lynx.inc"
        .include "../heap/heap.inc"

; An entry of cc65's cart directory.
.struct entry
        block   .byte
        offset  .word
        flag    .byte
        address .addr           ; 0 for an asset that goes on the heap
        size    .word           ; once loaded
.endstruct

COMPRESSED = $5A                ; a flag

; Negative when the cart is not where the load left it. It is cc65's own count of the bytes left in
; a block, which each of its seeks makes negative.
moved = _FileBlockByte + 1

; Under qp_cart_lock.
        .globalzp qp_cart_to            ; the page being written; the first is filled from part way
        .global qp_cart_entry, qp_cart_pages, qp_cart_decoder
        .global qp_cart_open, qp_cart_fetch, qp_cart_close, qp_cart_invalid

; In a critical section.
        .globalzp qp_asset_pointer
        .global qp_asset_claim, qp_asset_set_flags
