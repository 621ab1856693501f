; Threads, semaphores, locks and message queues. See qprof-threads(3).
; A status comes back in A, with Z set for QP_OK. Calls clobber A, X and Y unless noted.

.ifndef QP_THREAD_INC
QP_THREAD_INC = 1

        .include "qp_irq.inc"

; Threads are numbered from 1, which is the one that the program starts in.
QP_MAIN       = 1
QP_THREADS    = 4

; Classes. The scheduler relies on each having the bits of those before it.
QP_URGENT     = 0
QP_NORMAL     = 1
QP_BACKGROUND = 3

QP_CONTEXT_BYTES = 6            ; the smallest stack

.struct QpThread
        number  .byte
        class   .byte
        stack   .byte           ; bytes of the stack page
        entry   .addr
        c_stack .addr           ; C threads only: just past the end of its C stack
        c_stack_bytes .word     ; ... and its size, for qprof; or 0
.endstruct

.macro qp_thread number, entry, class, stack, c_stack_end, c_stack_bytes
        .byte   number, class, stack
        .addr   entry
    .ifnblank c_stack_end
        .addr   c_stack_end
        .word   c_stack_bytes + 0
        qp_c_context number
    .endif
.endmacro

; Links the place where a C thread of this number keeps its share of cc65's zero page.
.macro qp_c_context number
    .repeat ::QP_THREADS - 1, i
      .if !.const(number)
        .forceimport .ident(.sprintf("qp_c_context%d", i + 2))
      .elseif (number) = i + 2
        .forceimport .ident(.sprintf("qp_c_context%d", i + 2))
      .endif
    .endrepeat
.endmacro

        .global qp_thread_start         ; AX = qp_thread
        .global qp_c_thread_start       ; AX = qp_thread, for one that uses cc65's zero page
        .global qp_thread_plain         ; the caller will not use cc65's zero page
        .global qp_thread_exit          ; the same as returning from the entry
        .global qp_thread_sleep         ; AX = ticks
        .global qp_thread_self          ; returns A = number
        .global qp_thread_running       ; A = number; returns A = 0 or 1
        .global qp_yield
        .global qp_threads_install      ; after qp_irq_install, if constructors do not run

        .global qp_preempt              ; Y = timer, AX = rate (qp_load_rate), or 0 to stop
        .global qp_preempt_default      ; 30 Hz, on two free timers
        .global qp_slots                ; AX = thread numbers, ending in 0

; Options that trade bytes for the quickest switches.
        .global qp_fast_pair            ; between threads 1 and 2, at most one of them in C
        .global qp_fast_c_pair          ; between threads 1 and 2, both in C
        .global qp_fast_slots           ; AX = a table as for qp_slots
QP_FAST_SLOTS = 8                       ; the longest such table

        .global qp_critical_enter, qp_critical_leave ; both keep A, X, Y and the carry

.struct QpSemaphore
        waiter  .byte
        count   .byte
.endstruct

.macro qp_semaphore count
        .byte   0, count
.endmacro

        .global qp_wait, qp_try_wait, qp_signal ; AX = semaphore
        .global qp_irq_signal           ; Y = source, AX = the semaphore that it signals, or 0

; A lock is free when its bytes are zero.
.struct QpLock
        waiter  .byte
        owner   .byte
        depth   .byte
.endstruct

        .global qp_lock, qp_unlock      ; AX = lock
        .global qp_library_lock         ; for cc65's functions that threads cannot share

QP_MAX_MESSAGES = 124

.struct QpMessages
        items   .tag QpSemaphore
        spaces  .tag QpSemaphore
        head    .byte                   ; offsets in the structure
        tail    .byte
        end     .byte
.endstruct                              ; a word for each message follows

.macro qp_messages capacity
        .assert (capacity) >= 1 && (capacity) <= QP_MAX_MESSAGES, error, "1 to 124 messages"
        qp_semaphore 0
        qp_semaphore capacity
        .byte   .sizeof(QpMessages), .sizeof(QpMessages), .sizeof(QpMessages) + 2 * (capacity)
        .res    2 * (capacity)
.endmacro

        .global qp_receive, qp_try_receive      ; AX = queue; return the message in X (low) and Y
        .global qp_send_pushed, qp_try_send_pushed

; AX = message.
.macro qp_send queue
        qp_send_through qp_send_pushed, queue
.endmacro

.macro qp_try_send queue
        qp_send_through qp_try_send_pushed, queue
.endmacro

.macro qp_send_through routine, queue
        phx
        pha
        lda     #<(queue)
        ldx     #>(queue)
        jsr     routine
        plx
        plx
        tax
.endmacro

.endif
