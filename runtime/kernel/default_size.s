; Linked only if the game sets no capacity.

        .include "qp_kernel.inc"

        qp_kernel 8, 4
