; Sharing Suzy, the cart and the display between threads. See qprof-threads(3).
; A status comes back in A, with Z set for QP_OK. Calls clobber A, X and Y.

.ifndef QP_SUZY_INC
QP_SUZY_INC = 1

        .include "qp_thread.inc"

        .global qp_suzy_lock, qp_cart_lock      ; for qp_lock and qp_unlock

        .global qp_draw                 ; AX = the first sprite control block
        .global qp_draw_buffer          ; AX = where to draw from now on

        .global qp_wait_blank
        .global qp_swap                 ; AX = the buffer to show from the next vertical blank
        .global qp_wait_swap            ; until that has happened
        .global qp_wait_tgi             ; until tgi_updatedisplay() has taken effect

.struct QpMultiply
        right   .word
        left    .word
.endstruct

.struct QpDivide
        divisor  .word
        dividend .dword
.endstruct

; From a start that succeeds until its collect, the thread has Suzy's lock.
        .global qp_multiply_start       ; AX = QpMultiply
        .global qp_divide_start         ; AX = QpDivide
        .global qp_multiply_collect     ; AX = four bytes for the result
        .global qp_divide_collect       ; the same

.endif
