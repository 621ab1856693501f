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

; Reads the next byte of an asset. second_bank.s finds each use by its name and number.
PLAIN_READS  = 9
PACKED_READS = 21
reads_so_far .set 0
.macro read_cart instruction, name
        .export .ident(.sprintf("qp_%s_read_%d", name, ::reads_so_far)) = *
        ::reads_so_far .set ::reads_so_far + 1
        instruction RCART0
.endmacro

; Negative when the cart is not where the load left it. It is cc65's own count of the bytes left in
; a block, which each of its seeks makes negative.
moved = _FileBlockByte + 1

; Under qp_cart_lock.
        .globalzp qp_cart_to            ; the page being written; the first is filled from part way
        .global qp_cart_entry, qp_cart_pages, qp_cart_decoder
        .global qp_cart_take, qp_cart_open, qp_cart_fetch, qp_cart_close, qp_cart_invalid
        .global qp_load_to_pushed, qp_load_for_pushed

; In a critical section.
        .globalzp qp_asset_pointer
        .global qp_asset_claim, qp_asset_set_flags
