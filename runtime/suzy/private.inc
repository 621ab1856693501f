; What the modules for Suzy share.

        .include "../threads/private.inc"
        .include "qp_suzy.inc"

SPRITES_BUSY = $01                      ; in SPRSYS

        .global qp_suzy_claim, qp_suzy_release
        .global qp_wait_blank_if
