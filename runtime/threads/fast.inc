; What the fast modes share.
;
; A fast mode is a short cut past the scheduler, for as long as its threads can all run and none
; sleeps. It keeps no record of the running thread. Whatever needs that record calls qp_fast_end,
; and the next ordinary switch, through qp_resume_hook, enters the mode again if it can.

        .include "private.inc"

qp_other_s = qp_saved_s                 ; in a pair: that of the thread that is not running

        .global qp_fast_offer           ; AX = what qp_resume_hook should try; returns QP_OK
        .global qp_fast_begin           ; gives the normal threads full frames, and resumes
        .global qp_fast_share           ; the same, after pointing the IRQ vector at qp_fast_entry
        .global qp_fast_go              ; its JMP to the tick's handler
        .global qp_fast_restore         ; ends the mode, with Y running; pulls Y, X and A; returns

        .global qp_pair_offer           ; AX = the rest of the try; returns a status
        .global qp_pair_aim             ; AX = a sole_tick handler; goes on to qp_fast_begin
        .global qp_pair_end             ; for qp_fast_end
        .global qp_pair_ended           ; its JMP to qp_fast_restore; X = the thread not running

        .global qp_c_owner, qp_c_cached ; the threads whose values are in zero page and in the cache
        .global qp_c_swap, qp_c_swap_short, qp_c_swap_exit

; The start of a handler for a tick, when no other source has anything to serve it.
.macro sole_tick
        pha
        lda     #$FF
        sta     INTRST
        phx
        phy
.endmacro
SOLE_TICK_BODY = 6                      ; the offset of what follows the acknowledgement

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
