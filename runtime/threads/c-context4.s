; The C context of thread 4. Linked unless the game leaves it out with QP_C_THREADS.

        .include "c-context.inc"

        .data
_qp_c_context4:
        restorer _qp_c_context4, 4
.proc qp_c_save4
        saver   _qp_c_context4, 4
.endproc
