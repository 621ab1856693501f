; Loading to the address in the directory.

        .include "assets.inc"
        .export _qp_load := qp_load

        .code

; Loads entry AX. Fails with QP_NOT_FOUND, with QP_INVALID if it has no address or would leave
; $0200-$FBFF, or as qp_lock does. Cycles: see qprof-assets(3). Stack: 24.
.proc qp_load
        jsr     qp_cart_open
        bcs     :+
        jmp     qp_cart_fetch
:       rts
.endproc
