        .include "timers.inc"

        .export _qp_timer_count := qp_timer_count

; Out: A = the number of running timers, those of sleepers included; X = 0.
; Clobbers Y. Stack 2. Interrupts may call it. About 20 cycles, and 15 for each timer.
.proc qp_timer_count
        ldy     #0
        ldx     #<ALL
@each:  lda     link-1,x
        cmp     #NO_JOB
        bcs     @next
        iny
@next:  dex
        bne     @each
        tya
        rts
.endproc
