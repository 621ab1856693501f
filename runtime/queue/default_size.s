; Linked only if the game sets no capacity.

        .include "qp_queue.inc"

        qp_queue 16
