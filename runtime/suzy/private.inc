; What the modules for Suzy share.

        .include "../threads/private.inc"
        .include "qp_suzy.inc"

SPRITES_BUSY = $01                      ; in SPRSYS

        .global qp_suzy_claim, qp_suzy_release
        .global qp_wait_blank_if

; Has Suzy draw the chain at SCBNEXT, and sleeps until she is done. Clobbers A.
.macro run_sprites
        .local  sleep
        lda     #1
        sta     SPRGO
        stz     SDONEACK
sleep:  stz     CPUSLEEP
        lda     SPRSYS
        .assert SPRITES_BUSY = 1, error
        lsr     a
        bcs     sleep
        stz     SDONEACK
.endmacro
