; Loads compressed sprites from the cart, and checks them. The profile's budgets are 24 cycles a
; byte for each whole call, with the directory and the seeks.

        .include "qp_assets.inc"
        .include "asset_ids.inc"
        .include "../verdict.inc"
        .export _main

.macro load_and_check loader, size, checksum
        jsr     loader
        cmp     #QP_OK
        fail_unless_equal "a load failed"
        lda     #<size
        sta     qp_checksum_size
        lda     #>size
        sta     qp_checksum_size+1
        lda     #<buffer
        ldx     #>buffer
        jsr     qp_checksum
        sta     sum
        stx     sum+1
        expect_word sum, checksum, "the sprites are wrong"
.endmacro

        .bss
buffer: .res    ASSET_TILES_SIZE
sum:    .res    2

        .code

.proc _main
        load_and_check load_tiles, ::ASSET_TILES_SIZE, ::ASSET_TILES_CHECKSUM
        load_and_check load_sprites, ::ASSET_SPRITES_SIZE, ::ASSET_SPRITES_CHECKSUM
        pass
.endproc

.proc load_tiles
        ldy     #ASSET_TILES
        bra     load
.endproc

.proc load_sprites
        ldy     #ASSET_SPRITES
.endproc

load:   lda     #<buffer
        ldx     #>buffer
        jmp     qp_load_at
