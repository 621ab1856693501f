; What all parts of the runtime share. Every qp_PART.inc includes it.

.ifndef QP_INC
QP_INC = 1

        .include "zeropage.inc"

; cc65's C stack pointer, which 2.19 calls sp and later versions c_sp. In both it precedes sreg.
qp_c_sp = sreg - 2

; Statuses, as in qp.h.
QP_OK        = 0
QP_FULL      = 1        ; no room in a queue, table, counter or the stack page
QP_EMPTY     = 2        ; nothing to take
QP_BUSY      = 3        ; in use; try again
QP_INVALID   = 4        ; an argument is out of range, or the call is not allowed now
QP_NOT_FOUND = 5
QP_EXISTS    = 6        ; the name or id is taken
QP_DENIED    = 7        ; refused by a hook, or a system task
QP_CYCLE     = 8        ; dependencies would form a circle
QP_NO_MEMORY = 9
QP_DAMAGED   = 10       ; a guard word or checksum is wrong

; The debug ports of qprof. A real Lynx ignores them.
QP_DEBUG_FLUSH = $FDC0  ; non-zero: print the characters written so far
QP_DEBUG_CHAR  = $FDC1
QP_DEBUG_EXIT  = $FDC5  ; ends the run with this exit code

; An empty LOWCODE segment, without which cc65 2.19 cannot link a Lynx cart.
        .pushseg
        .segment "LOWCODE"
        .popseg

.endif
