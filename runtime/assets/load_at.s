; Loading to any address.

        .include "assets.inc"
        .import popa
        .export _qp_load_at

        .code

_qp_load_at:
        pha
        jsr     popa
        tay
        pla

; As qp_load, for entry Y and address AX.
qp_load_at:
        pha
        phx
        tya
        ldx     #0

; The same for entry AX, with the address on the stack.
.proc qp_load_to_pushed
        jsr     qp_cart_open
        bcs     failed
        pla
        sta     qp_cart_entry + entry::address + 1
        pla
        sta     qp_cart_entry + entry::address
        jmp     qp_cart_fetch
failed: ply
        ply
        rts
.endproc
