; What the scheduler's modules share. Its routines run with interrupts masked, unless they say not.
;
; A suspended thread's stack ends in one of two frames. One that was interrupted has a full frame:
; the address, P, A, X and Y, with its S in qp_saved_s. One that called the scheduler has just its
; return address, with its S in qp_called_s and 0 in qp_saved_s. So the tick finds the usual case,
; a thread that can run and has a full frame, by loading its S.

        .include "../irq/private.inc"
        .include "qp_thread.inc"
        .include "qp_marks.inc"

STACK    = $0100
P_MASKED = $04                          ; the I flag
P_BREAK  = $10

; A thread's rank is its class while it can run, and otherwise one of these. The least is the best,
; and is also the AND of them all.
NAPPING  = $07                          ; it runs only if nothing else can
BLOCKED  = $87
ABSENT   = $FF

USES_C   = $80                          ; in qp_kind

; In qp_c_entry.
C_ALL    = $80                          ; it needs all its values; 2 more for each C context before its own
C_LEAN   = $F8                          ; flipped in that: it needs only what a C function keeps

; qp_turn is 0 while there is nothing to come back to. These are its parts.
TURN_THREAD = $07                       ; the thread that goes on when no urgent one can run
TURN_DUE    = $40                       ; qp_due is set
TURN_UNSURE = $80                       ; that thread may no longer be the best

        .globalzp qp_current            ; the running thread; 0 in a fast mode, which keeps no record
        .globalzp qp_turn
        .globalzp qp_object             ; the argument of the call in progress

; By thread. Entry 0 of qp_saved_s is 0, that of qp_rank is ABSENT, and that of qp_link is spare.
        .globalzp qp_saved_s, qp_called_s
        .global qp_rank
        .global qp_class                ; with what it has inherited; ABSENT if it is
        .global qp_kind                 ; its own class, and USES_C
        .global qp_link                 ; the next thread that waits for the same thing, or 0
        .global qp_rota                 ; of a normal thread: the next normal one. Otherwise 0.
        .global qp_successor            ; the same, or 0 while it runs in another thread's slot
        .global qp_heir                 ; the thread that runs when it blocks, if that one can; or 0
        .global qp_c_entry              ; how to bring its values back to cc65's zero page, or 0

        .global qp_c_owner              ; the thread whose values are there
        .global qp_c_lean               ; a thread that needs only what a C function keeps, or 0
        .global qp_stack_free           ; the lowest byte of the stack page that is main's
        .global qp_sleepers             ; the first sleeping thread, or 0

; These are reached by JMP with the caller's P pushed, and return a status to the caller.
        .global qp_block                ; waits in the list whose head qp_object points to
        .global qp_finish               ; makes the switch that is due, if it is allowed
        .global qp_fail                 ; returns A

        .global qp_suspend, qp_choose, qp_lend, qp_enter, qp_run_due
        .global qp_wake, qp_consider, qp_plan
        .global qp_thread_prepare, qp_thread_launch, qp_nap
        .global qp_message_put, qp_message_take, qp_message_spaces, qp_message_unwind
        .global qp_message_sent, qp_message_deliver ; the ends of the C entry points

; Places where optional modules put a JMP.
        .global qp_resume_full, qp_resume_call ; S is the resumed thread's
        .global qp_critical_entered     ; the RTS of qp_critical_enter
        .global qp_launch_hook          ; a thread has started
        .global qp_yield_hook, qp_yield_slowly
        .global qp_tick                 ; the tick's acknowledgement
        .global qp_tick_slots           ; what follows it: the choice of a thread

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

; Exchanges three bytes of code with their other form. Clobbers A, X and Y.
.macro exchange_code place, other
        ldx     #2
:       lda     other,x
        ldy     place,x
        sta     place,x
        tya
        sta     other,x
        dex
        bpl     :-
.endmacro

.macro best_rank
        lda     qp_rank + 1
        and     qp_rank + 2
        and     qp_rank + 3
        and     qp_rank + 4
.endmacro

.macro resume_full_frame
        ply
        plx
        pla
        rti
.endmacro

; No interrupt comes until the RTS has ended the switch.
.macro resume_call
        lda     #QP_OK
        cli
        rts
.endmacro

; As c_status, for a call that usually blocks. C code keeps little of its zero page across it.
.macro c_status_lean routine
        ldy     qp_current
        sty     qp_c_lean
        jsr     routine
        ldx     #0
        stx     qp_c_lean
        rts
.endmacro
