; The queue, timers, sleepers and controls, laid open for a suite to call.

        .include "qp_controls.inc"
        .include "qp_timers.inc"

        .export _main, log_count, log_tag, log_low, log_high, log_tick, record, other, idles
        .export drain, post, post_inline, post_pointer, pointer, exit_job, chain_job, nested_job
        .export advance, irq_routine, irq_a, irq_x, irq_y, irq_result, set_by_macro
        .export sleeper, spawner, caller, sleep_ticks, spawns_left, table, sparse_table
        .export nothing, stays_idle, launch
        .forceimport _qp_post, _qp_timer_once, qp_timers_tick_job, qp_timer_retrigger, qp_stop_all
        .forceimport qp_timer_count, qp_controls_scan, qp_random, qp_comlynx_poll, qp_queue_flush
        .forceimport _qp_job_sleep, qp_random_seed, __STARTUP__
        .interruptor interrupt

.ifndef NO_CONTROLS
        .forceimport qp_controls_use
.endif
.ifndef CAPACITY
CAPACITY = 12
.endif
.ifndef PAD
PAD = 0                         ; moves code and tables across page boundaries
.endif

        .code
        .res    PAD
        .bss
        .res    PAD

        qp_queue CAPACITY
        qp_timers 16, 3
        qp_idle idle

        .bss
log_count:   .res 1
log_tag:     .res 256
log_low:     .res 256
log_high:    .res 256
log_tick:    .res 256
idles:       .res 1
launch:      .res 1
stays_idle:  .res 1
pointer:     .res 2
sleep_ticks: .res 2
spawns_left: .res 1
irq_routine: .res 2
irq_a:       .res 1
irq_x:       .res 1
irq_y:       .res 1
irq_result:  .res 1             ; its carry

        .rodata
table:  .repeat 9
        .addr   record, other
        .endrepeat
sparse_table:
        .addr   0, record
        .res    8 * 4

        .code
; Once `launch` is set, calls through `pointer`, for a test that steps along.
_main:  lda     launch
        beq     _main
        jsr     @call
@call:  jmp     (pointer)
nothing:
        rts

; Two jobs, which log their argument under tags 1 and 2.
other:  ldy     #2
        bra     log
record: ldy     #1
log:    phx
        ldx     log_count
        inc     log_count
        sta     log_low,x
        pla
        sta     log_high,x
        tya
        sta     log_tag,x
        lda     qp_ticks
        sta     log_tick,x
        rts

idle:   inc     idles
        lda     stays_idle
        beq     exit_job
        dec     stays_idle
        rts

exit_job:
        jmp     qp_exit
drain:  jmp     qp_run

post:   qp_post #record
        rts
post_pointer:
        qp_post pointer
        rts
post_inline:
        qp_post_inline #other
@after: rts                             ; the macro leaves @ labels in scope
        bra     @after

; Logs A, and posts itself with one less.
chain_job:
        pha
        jsr     record
        pla
        dec
        beq     nothing
        ldx     #0
        qp_post #chain_job
        rts

; Runs a loop of its own, and logs the exit code.
nested_job:
        jsr     qp_run
        jmp     other

; Ticks A times, running the jobs after each.
advance:
        pha
        jsr     qp_timers_tick_job
        jsr     qp_run
        pla
        dec
        bne     advance
        rts

set_by_macro:
        qp_timer_once #2, #record, #$1234, #3
        qp_timer_repeat #3, #other, pointer, sleep_ticks
        rts

interrupt:
        lda     irq_a
        ldx     irq_x
        ldy     irq_y
        jsr     @call
        lda     #0
        rol
        sta     irq_result
        rts
@call:  jmp     (irq_routine)

; Logs AX with tag Y, then the flags with tag 0.
log_registers:
        php
        jsr     log
        pla
        ldx     #0
        ldy     #0
        jmp     log

sleeper:
        qp_job_sleep sleep_ticks
        jmp     log_registers

caller: jsr     sleeper
        lda     #$CA
        ldx     #0
        jmp     other

spawner:
        qp_job_spawn sleep_ticks
        jsr     log
        dec     spawns_left
        bne     @done
        jmp     qp_job_end
@done:  rts
