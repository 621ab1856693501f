; Every routine that loads, with things that disturb a load.

        .include "lynx.inc"
        .include "qp_assets.inc"
        .include "asset_ids.inc"
        .forceimport qp_load, qp_load_block, qp_load_size, qp_checksum, qp_loader_start
        .forceimport qp_asset_resolve, qp_asset_wait, qp_asset_status, qp_asset_pin
        .forceimport qp_heap_done, qp_heap_set_mode, qp_heap_tidy, qp_heap_check, qp_heap_claim
        .forceimport qp_heap_init, qp_irq_call, qp_irq_timer, qp_preempt, qp_thread_sleep
        .import qp_critical_entered
        .import lynxblock, lynxskip0
        .importzp _FileCurrBlock
        .export _main

RIVAL_BUFFER = $B000
JMP_OPCODE   = $4C

        qp_define_cache 4, QP_LAST_ASSET

        .bss
owner:       .res 2
intrusions:  .res 2
rival_id:    .res 1
rival_loads: .res 1
intruded:    .res 1                     ; the times that `checker` pre-empted the loader's search
damaged:     .res 1
tick:        .tag QpSemaphore
report:      .tag qp_block

        .rodata
rival_thread: qp_thread 2, rival, QP_URGENT, 48
checker_thread: qp_thread 2, checker, QP_URGENT, 48

        .code
_main:  bra     _main

; Interrupt handlers that take the cart without the lock.
.proc intrude
        lda     #3
        sta     SYSCTL1
        dec     a
        sta     SYSCTL1
        lda     RCART0
        qp_cart_moved
count:  inc     intrusions
        bne     :+
        inc     intrusions+1
:       rts
.endproc

.proc intrude_as_cc65
        stz     _FileCurrBlock
        jsr     lynxblock
        ldx     #<~5
        ldy     #>~5
        jsr     lynxskip0
        bra     intrude::count
.endproc

.proc wake_rival
        lda     #<tick
        ldx     #>tick
        jmp     qp_signal
.endproc

; A thread with loads of its own.
.proc rival
        lda     #<tick
        ldx     #>tick
        jsr     qp_wait
        ldy     rival_id
        lda     #<RIVAL_BUFFER
        ldx     #>RIVAL_BUFFER
        jsr     qp_load_at
        bcs     rival
        inc     rival_loads
        bra     rival
.endproc

; A thread that uses the heap as the manual says.
.proc checker
        lda     #<tick
        ldx     #>tick
        jsr     qp_wait
        lda     qp_critical_entered
        cmp     #JMP_OPCODE
        bne     :+
        inc     intruded
:       jsr     qp_critical_enter
        lda     qp_heap_size            ; which the loader's search is using
        eor     #$FF
        sta     qp_heap_size
        jsr     qp_heap_check
        rol     damaged
        jsr     qp_critical_leave
        inc     rival_loads
        bra     checker
.endproc

; Waits for asset A where it may not block.
.proc wait_in_critical_section
        jsr     qp_critical_enter
        jsr     qp_asset_wait
        jmp     qp_critical_leave
.endproc

        .segment "ONE"
overlay_one:
        lda     one_value
        rts
        .segment "ONE_DATA"
one_value:
        .byte   11

        .segment "TWO"
overlay_two:
        lda     #22
        rts
        .res    300, $EA
