; The vertical blank's handler, which drives the whole game.

        .include "qp_timers.inc"

        .export _on_blank, _frame_posted, _timers_frozen
        .import _frame

        .bss
_frame_posted:  .res 1          ; until it is presented, so that late frames do not pile up
_timers_frozen: .res 1

        .code
.proc _on_blank
        lda     _frame_posted
        bne     @tick
        qp_post #_frame
        bcs     @tick
        inc     _frame_posted
@tick:  lda     _timers_frozen
        bne     @done
        jmp     qp_timers_tick
@done:  rts
.endproc
