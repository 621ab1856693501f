; The lock for the functions of cc65's library that threads cannot share.

        .include "qp_thread.inc"

        .export _qp_library_lock := qp_library_lock

        .bss
qp_library_lock: .tag QpLock
