; The assembly thread.

        .include "qp_thread.inc"
        .include "../worker.inc"
        .export _second_thread, _second_passes

        .bss
_second_passes: .res 2
stale:  .res    1

        .rodata
_second_thread:
        qp_thread 2, second, QP_NORMAL, QP_CONTEXT_BYTES

        .code

.proc second
        inc     _second_passes
        worker  $22, stale, stale       ; the C thread does the watching
.endproc
