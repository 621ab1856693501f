; Compaction, a bounded number of cycles at a time.

        .include "heap.inc"
        .export _qp_heap_tidy_step := qp_heap_tidy_step

; Work is counted in units of 128/11 cycles, which is more than it takes to move a byte.
CALL_UNITS  = 140               ; entry and exit, with object tables that follow the move
VISIT_UNITS = 42
MOVE_UNITS  = 95

        .bss
left:    .res 2
largest: .res 2                 ; what is left in a step that starts at the hole before a block
cost:    .res 2
outcome: .res 1

        .code

; Goes on with a round of tidying for at most AX cycles, and leaves every block whole and usable.
; Fails with QP_BUSY until the round is complete. Then it fails with QP_FULL if it had to pass a
; block too large for one step. QP_INVALID below QP_HEAP_STEP_MIN. Stack: 10.
.proc qp_heap_tidy_step
        sta     cost
        stx     cost+1
        cmp     #<QP_HEAP_STEP_MIN
        txa
        sbc     #>QP_HEAP_STEP_MIN
        bcs     :+
        jmp     qp_heap_invalid
:       jsr     set_budget
        copy16  qp_heap_hole, qp_heap_cursor
        copy16  qp_heap_next, qp_heap_cursor

again:  jsr     qp_heap_advance
        beq     complete
        lda     #VISIT_UNITS
        sta     cost
        stz     cost+1
        jsr     spend
        bcc     pause
        jsr     qp_heap_load
        bcs     stop
        beq     again
        jsr     qp_heap_plan
        bcc     keep
        jsr     price_move
        bcc     too_large
        jsr     spend
        bcc     pause
        jsr     qp_heap_slide
        bra     again
too_large:
        lda     #QP_FULL
        sta     outcome
keep:   jsr     qp_heap_keep
        bra     again

pause:  copy16  qp_heap_cursor, qp_heap_hole
        lda     #QP_BUSY
        bra     finish
complete:
        lda     outcome
stop:   pha
        stz     outcome
        jsr     qp_heap_reset
        pla
finish: sec
        jmp     qp_heap_finish
.endproc

; Turns the cycles in `cost` into units: 1/16 + 1/64 + 1/128 of them.
.proc set_budget
        lda     #<-CALL_UNITS
        sta     left
        lda     #>-CALL_UNITS
        sta     left+1
        ldy     #%11010000
again:  tya
        lsr     a
        tay
        bcc     :+
        add16   left, left, cost
:       lsr     cost+1
        ror     cost
        tya
        bne     again
        sec
        lda     left
        sbc     #2 * VISIT_UNITS
        sta     largest
        lda     left+1
        sbc     #0
        sta     largest+1
        rts
.endproc

; Sets `cost` for moving the loaded block. Carry set if a step can pay that.
.proc price_move
        sub16   cost, qp_heap_next, qp_heap_block
        clc
        lda     cost
        adc     #MOVE_UNITS
        sta     cost
        bcc     :+
        inc     cost+1
:       compare16 largest, cost
        rts
.endproc

; Carry clear if `cost` is more than is left.
.proc spend
        sub16   left, left, cost
        rts
.endproc
