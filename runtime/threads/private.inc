; What the scheduler's modules share. Its routines run with interrupts masked.
;
; A suspended thread's stack ends in one of two frames. One that called the scheduler has just its
; return address. One that was interrupted has a full frame: the address, P, A, X and Y.

        .include "../irq/private.inc"
        .include "qp_thread.inc"
        .include "qp_marks.inc"

STACK    = $0100
P_MASKED = $04                          ; the I flag
P_BREAK  = $10

; A thread's rank is its class while it can run, and otherwise one of these.
BLOCKED  = $80 | QP_BACKGROUND
ABSENT   = $FF

; What it takes to resume a thread.
FULL_FRAME = $80
C_SWAP     = $40                        ; another thread's values are in cc65's zero page

        .globalzp qp_current            ; the running thread; 0 in a fast mode, which keeps no record
        .globalzp qp_object             ; the argument of the call in progress

; By thread. Entry 0 of qp_rank is that of a fast mode; those of qp_saved_s and qp_link are spare.
        .globalzp qp_saved_s, qp_rank
        .global qp_class, qp_needs
        .global qp_link                 ; the next thread that waits for the same thing, or 0
        .global qp_uses_c               ; C_SWAP or 0

        .global qp_turn                 ; the thread that goes on when no urgent one can run
        .global qp_stack_free           ; the lowest byte of the stack page that is main's
        .global qp_everyone             ; the default slot table: all that have ever started
        .global qp_sleepers             ; the first sleeping thread, or 0

; These are reached by JMP with the caller's P pushed, and return a status to the caller.
        .global qp_block                ; waits in the list whose head qp_object points to
        .global qp_finish               ; makes the switch that is due, if it is allowed
        .global qp_fail                 ; returns A

        .global qp_suspend, qp_choose, qp_switch_to, qp_exchange
        .global qp_wake, qp_consider, qp_wake_first
        .global qp_thread_prepare, qp_thread_launch

; JMPs that optional modules redirect. Y = the thread about to resume.
        .global qp_c_hook, qp_resume_hook, qp_resume
        .global qp_yield_hook, qp_yield_slowly
        .global qp_tick, qp_tick_slots

        .global qp_tick_bit             ; the source that pre-empts, or 0
        .global qp_slot                 ; the position in the slot table
        .global qp_slot_read            ; an LDX from the slot table, indexed by Y

; The start of a call that takes an object in AX.
.macro enter_with_object
        php
        sei
        sta     qp_object
        stx     qp_object + 1
.endmacro

.macro point_at object
        lda     #<(object)
        sta     qp_object
        lda     #>(object)
        sta     qp_object + 1
.endmacro

; Suspends the running thread Y, whose full frame is on the stack, as qp_exchange does.
.macro preempt_for_x
        lda     #FULL_FRAME
        sta     qp_needs,y
        jmp     qp_exchange
.endmacro

.macro resume_full_frame
        ply
        plx
        pla
        rti
.endmacro
