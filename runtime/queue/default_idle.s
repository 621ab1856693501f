; Linked only if the game has no idle hook.

        .include "qp_controls.inc"

        qp_idle qp_controls_scan, qp_random_stir, qp_comlynx_poll
