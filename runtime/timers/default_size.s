; Linked only if the game sets no capacity.

        .include "qp_timers.inc"

        qp_timers 4, 4
