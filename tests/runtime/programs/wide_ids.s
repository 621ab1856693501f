; Every routine that takes an id above 255.

        .include "qp_assets.inc"
        .include "asset_ids.inc"
        .forceimport qp_heap_init, qp_loader_start
        .export _main

        qp_define_cache 2, QP_LAST_ASSET

        .bss
owner:  .res 2
kept:   .res 1

        .code
_main:  bra     _main

; Each is for id 256 + Y.
.macro with_high_byte routine
        sta     kept
        lda     #1
        pha
        lda     kept
        jsr     routine
        ply
        rts
.endmacro

load_high_at:
        with_high_byte qp_load_at_wide
load_high_block:
        with_high_byte qp_load_block_wide
