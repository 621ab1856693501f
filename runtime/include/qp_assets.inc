; Loading from the cart, and the asset cache. qprof-assets(3) is the reference.
;
; Routines return with carry clear, or with carry set and a status in A. They clobber A, X and Y,
; and leave cc65's zero page alone. Any thread may call them, but no interrupt handler.

.ifndef QP_ASSETS_INC
QP_ASSETS_INC = 1

        .include "qp_heap.inc"
        .include "qp_suzy.inc"

; An id is the number of an entry in the cart's directory.
        .global qp_load                 ; AX = id; to the address in its entry
        .global qp_load_at              ; Y = id, AX = address
        .global qp_load_block           ; Y = id, AX = the owner of a new heap block
        .global qp_load_size            ; AX = id; returns AX = its bytes once loaded
        .global qp_unpack               ; .forceimport it to load compressed entries; qprof does

; Code that moves the cart without qp_cart_lock says so with this, each time. Keeps the registers.
        .globalzp _FileBlockByte
.macro qp_cart_moved
        php
        sec
        ror     _FileBlockByte + 1
        plp
.endmacro

QP_LOADER_STACK = 64                    ; the bytes of the stack page that the loader takes

        .global qp_loader_start         ; Y = thread number, A = class
        .global qp_asset_resolve        ; A = id; returns AX = its data. A miss is QP_BUSY.
        .global qp_asset_wait           ; the same, but blocks on a miss
        .global qp_asset_status         ; A = id; asks for nothing
        .global qp_asset_pin            ; A = id; asks for it if need be
        .global qp_asset_unpin          ; A = id

; The same for any id, up to 4,095.
        .global qp_load_at_wide         ; as qp_load_at; the caller pushes the id's high byte
        .global qp_load_block_wide      ; ... before the call, and pulls it afterwards
        .global qp_asset_resolve_wide, qp_asset_wait_wide, qp_asset_status_wide ; AX = id
        .global qp_asset_pin_wide, qp_asset_unpin_wide

; Makes room to keep 1 to 127 assets at a time, with ids up to `last_id`. Use it once.
.macro qp_define_cache slots, last_id
        .assert (slots) >= 1 && (slots) <= 127, error, "a cache has 1 to 127 slots"
        .export _qp_cache_limits, _qp_cache_map, _qp_cache_data, _qp_cache_ends
        .export _qp_cache_tags, _qp_cache_counts, _qp_cache_links
        .pushseg
        .rodata
    .if (last_id) > 255
        .export _qp_cache_last_wide, _qp_cache_hints, _qp_cache_wide_ids
        .forceimport qp_asset_pin_wide
_qp_cache_limits:    .byte 2 * (slots), 1
_qp_cache_last_wide: .word last_id
        .bss
_qp_cache_hints:    .res last_id
_qp_cache_wide_ids: .res 2 * (slots)
_qp_cache_map:    .res 1
    .else
_qp_cache_limits: .byte 2 * (slots), last_id
        .bss
_qp_cache_map:    .res last_id
    .endif
_qp_cache_data:   .res 2 * (slots)
_qp_cache_ends:   .res 2 * (slots)
_qp_cache_tags:   .res 2 * (slots)
_qp_cache_counts: .res 2 * (slots)
_qp_cache_links:  .res 2 * (slots) + 2
        .popseg
.endmacro

        .globalzp qp_checksum_size      ; word
        .global qp_checksum             ; AX = data; returns AX, as in ASSET_NAME_CHECKSUM

.endif
