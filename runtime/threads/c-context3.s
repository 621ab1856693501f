; The C context of thread 3. Linked unless the game leaves it out with QP_C_THREADS.

        .include "c-context.inc"

        .data
_qp_c_context3:
        restorer _qp_c_context3, 3
.proc qp_c_save3
        saver   _qp_c_context3, 3
.endproc
