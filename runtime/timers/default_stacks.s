; Linked only if C jobs sleep and the game has no QP_SLEEP_BYTES.

        .export _qp_sleep_stacks, _qp_sleep_stacks_end

        .bss
_qp_sleep_stacks: .res 128
_qp_sleep_stacks_end:
