; What the tick and the fast modes share.
;
; A fast mode is a short cut past the scheduler, for as long as its threads can all run and none
; sleeps. It keeps no record of the running thread. Whatever needs that record calls qp_fast_end.
; The pair that begins unasked is then over. With an option, the next tick or yield calls
; qp_fast_try to begin again.

        .include "private.inc"
        .import __INTERRUPTOR_COUNT__

qp_other_s = qp_saved_s                 ; in a pair: that of the thread that is not running

        .global qp_timer_is_free
        .global qp_tick_turn            ; ends a tick that has pushed X and Y, and gives X the turn
        .global qp_slot_tick            ; the tick by a slot table
        .global qp_slot                 ; the position in that table
        .global qp_slot_read            ; an LDX from it, indexed by Y

; A try is a subroutine that calls no other, since a thread may have no stack to spare. It is called
; when nothing is held or due, and clears qp_current if it succeeds.
        .global qp_fast_try             ; a JMP to it
        .global qp_fast_offer           ; AX = a try; returns QP_OK
        .global qp_fast_begin           ; the end of a try that succeeds
        .global qp_fast_entry, qp_fast_go ; the IRQ entry beside other sources; its JMP to the tick
        .global qp_fast_tick, qp_fast_others, qp_fast_search ; its operands
        .global qp_fast_restore         ; ends the mode, with Y running; pulls Y, X and A; returns

        .global qp_pair_tick
        .global qp_pair_unasked         ; begins a pair if that needs no option
        .global qp_pair_begin           ; the end of a pair's try
        .global qp_pair_ended           ; a JMP to qp_fast_restore; X = the thread not running
        .global qp_pair_offer           ; AX = the rest of a pair's try; returns a status
        .global qp_pair_aim             ; AX = a sole_tick handler; goes on to qp_pair_begin
        .global qp_pair_release         ; undoes an option's patches, and goes on to qp_fast_restore

; The start of a handler for a tick, when no other source has anything to serve it.
.macro sole_tick
        pha
        lda     #$FF
        sta     INTRST
        phx
        phy
.endmacro
SOLE_TICK_BODY = 6                      ; the offset of what follows the acknowledgement

; Sets Z if there is a tick and no other source has anything to serve it. Clobbers A.
.macro test_sole_tick
        lda     qp_tick_bit
        beq     :+
        eor     qp_irq_polled
:       eor     #$FF
        ora     #<__INTERRUPTOR_COUNT__
.endmacro

; Goes to `no` unless threads 1 and 2 are normal, can run and are the only such, and none sleeps.
.macro require_pair no
        lda     qp_rank + 3
        and     qp_rank + 4
        eor     #QP_BACKGROUND
        and     #QP_BACKGROUND
        ora     qp_sleepers
        bne     no
        lda     #QP_NORMAL
        cmp     qp_rank + 1
        bne     no
        cmp     qp_rank + 2
        bne     no
.endmacro

; Goes to `away` if thread X has values that are out of cc65's zero page. Clobbers A.
.macro if_away away
        cpx     qp_c_owner
        beq     :+
        lda     qp_c_entry,x
        bne     away
:
.endmacro

; With the running thread's S in X, moves to the other thread's stack.
.macro swap_stacks
        lda     qp_other_s
        stx     qp_other_s
        tax
        txs
.endmacro

; With P pushed by qp_yield, turns the return address into one for RTI and leaves X three below S,
; where a full frame would end. `carry` must increment the high byte and come back to `back`.
.macro yield_frame carry, back
        tsx
        inc     STACK + 2,x
        beq     carry
back:   dex
        dex
        dex
.endmacro

; Gives a full frame to each normal thread that stopped in a call and can run. Clobbers A, X and Y.
.macro lengthen_frames
        .local  thread, next
        ldy     #QP_THREADS
thread: cpy     qp_current
        beq     next
        lda     qp_rank,y
        dec     a
        ora     qp_saved_s,y
        bne     next
        ldx     qp_called_s,y
        inc     STACK + 1,x
        bne     :+
        inc     STACK + 2,x
:       lda     #$22                    ; Z set, as for QP_OK
        sta     STACK,x
        dex
        stz     STACK,x                 ; A = QP_OK
        dex
        dex
        dex
        stx     qp_saved_s,y
next:   dey
        bne     thread
.endmacro

; Points the IRQ vector at qp_fast_entry. Clobbers A.
.macro share_vector
        lda     qp_tick_bit
        sta     qp_fast_tick
        eor     #$FF
        sta     qp_fast_others
        lda     qp_irq_entry            ; the usual entry, past its PHA and LDA
        clc
        adc     #4
        sta     qp_fast_search
        lda     qp_irq_entry_high
        adc     #0
        sta     qp_fast_search + 1
        lda     #<qp_fast_entry
        sta     INTVECTL
        lda     #>qp_fast_entry
        sta     INTVECTH
.endmacro
