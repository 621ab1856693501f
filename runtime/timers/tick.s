; A timing wheel. A running timer is in the list of the slot given by its deadline's low byte.
; A wheel of 32 slots would save 224 bytes, but each running timer would then be passed over once in
; 32 ticks, at 50 cycles.

        .include "timers.inc"

        .export _qp_timers_tick := qp_timers_tick
        .exportzp _qp_ticks := qp_ticks
        .constructor qp_timers_init, 20

        .assert ALL >= 1 && ALL <= QP_TIMERS_MAX, lderror, "timers and sleepers must total 1 to 64"

        .zeropage
qp_ticks: .res  2

        .bss
qp_timer_wheel: .res 256

        .segment "ONCE"
.proc qp_timers_init
        stz     qp_ticks
        stz     qp_ticks+1
        lda     #LAST
        ldx     #0
@slot:  sta     qp_timer_wheel,x
        inx
        bne     @slot
        lda     #NO_JOB
        ldx     #<ALL
@timer: sta     link-1,x
        dex
        bne     @timer
        rts
.endproc

        .code

; Advances time by a tick, and posts the job of each timer that is due. One that the queue refuses
; is tried again at each tick, and a repeating timer then makes up the runs that it owes.
; Interrupts must be masked, as they are in a handler. Clobbers A, X, Y. Stack 6.
; 28 cycles with none due, and 31 on every 256th tick.
.proc qp_timers_tick
        inc     qp_ticks
        beq     @carry
        ldy     qp_ticks
        ldx     qp_timer_wheel,y
        bpl     visit
        rts
@carry: inc     qp_ticks+1
        ldx     qp_timer_wheel
        bpl     visit_0
        rts

refused:
        lda     #1
        sta     late,x
        ldy     qp_ticks
        iny
        bra     insert

visit_0:
        ldy     #0
visit:  lda     due_high,x
        cmp     qp_ticks+1
        beq     sweep
        lda     link,x                  ; a timer that is alone, and due on a later lap, stays put
        eor     #LAST
        ora     late,x
        bne     sweep
        rts

sweep:  lda     #LAST
        sta     qp_timer_wheel,y
each:   lda     link,x
        pha
        lda     due_high,x
        cmp     qp_ticks+1
        beq     post
        lda     late,x
        bne     post
again:  stz     late,x
        ldy     due_low,x
insert: lda     qp_timer_wheel,y
        sta     link,x
        txa
        sta     qp_timer_wheel,y
        bra     next

post:   ldy     qp_queue_tail
        lda     qp_queue_next,y
        cmp     qp_queue_head
        beq     refused
accepted:
        sta     qp_queue_tail
        lda     job_low,x
        sta     qp_queue_jobs,y
        lda     job_high,x
        sta     qp_queue_jobs+1,y
        lda     argument_low,x
        sta     qp_queue_arguments,y
        lda     argument_high,x
        sta     qp_queue_arguments+1,y
posted: bit     repeats,x
        bmi     repeat
        stz     late,x
        lda     #STOPPED
        sta     link,x
next:   plx
        bpl     each
        rts

repeat: clc
        lda     late,x
        beq     @advance
        jsr     owes_more
@advance:
        php
        clc
        lda     due_low,x
        adc     period_low,x
        sta     due_low,x
        lda     due_high,x
        adc     period_high,x
        sta     due_high,x
        plp
        bcs     post
        bra     again

        qp_marks
        qp_mark QP_MARK_POST + QP_QUEUE_JOBS, accepted
        qp_mark QP_MARK_DROP + QP_QUEUE_JOBS, refused
        qp_marks_end
.endproc

; In: carry clear. Out: carry set if timer X is late by a whole period.
.proc owes_more
        lda     period_low,x
        ora     period_high,x
        beq     @done                   ; 65,536
        sec
        lda     qp_ticks
        sbc     due_low,x
        tay
        lda     qp_ticks+1
        sbc     due_high,x
        pha
        tya
        cmp     period_low,x
        pla
        sbc     period_high,x
@done:  rts
.endproc
