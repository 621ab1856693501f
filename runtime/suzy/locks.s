; The devices that a thread may hold for a long time.

        .include "qp_suzy.inc"

        .export _qp_suzy_lock := qp_suzy_lock
        .export _qp_cart_lock := qp_cart_lock

        .bss
qp_suzy_lock: .tag QpLock
qp_cart_lock: .tag QpLock
