; The last module of qprof-cart.lib, whose marks lie in the cart and are never loaded. It ends them,
; and leaves in RAM the one table that says where they are.

        .include "qp_marks.inc"
        .import __MARKS_FILEOFFS__
        .export qp_cart_marks

LNX_HEADER_BYTES = 64
POSITION = __MARKS_FILEOFFS__ - LNX_HEADER_BYTES

        .segment "MARKS"
        .byte   0

        .rodata
qp_cart_marks:
        qp_marks
        qp_mark <(QP_MARK_CART + .bankbyte(POSITION)), .loword(POSITION)
        qp_marks_end
