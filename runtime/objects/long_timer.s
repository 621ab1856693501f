; Timers of up to 65,535. The timer's own column holds at most 255 of the time, and two added
; columns the rest, so a pass does no more for such a timer until that part runs out.

        .include "pass.inc"
        .import popa, popax
        .export _qp_table_use_long_timers := qp_table_use_long_timers
        .export _qp_object_set_long_timer, _qp_object_time_left

LONGEST_PART = 255

qp_new_decrement = qp_objects_table

        .zeropage
reserve_low:  .res 2            ; columns
reserve_high: .res 2

        .bss
time:   .res 2

        .code

; Lets the table at AX have long timers. Fails with QP_BUSY if it is claimed, or with QP_INVALID if
; it has over 235 extra bytes. Cycles: 150. Stack: 3.
.proc qp_table_use_long_timers
        pha
        divert  qp_pass_expired, JMP_OPCODE, refill
        divert  qp_objects_store_timer, JMP_OPCODE, store_short
        pla
        ldy     #LONG_TIMERS
        jmp     qp_objects_add_columns
.endproc

_qp_object_set_long_timer:
        sta     qp_new_decrement
        jsr     popax
        pha
        jsr     popa
        tay
        pla

; As qp_object_set_timer, for time AX and the decrement in the low byte of qp_objects_table. Also
; fails with QP_INVALID unless the table has long timers. Cycles: 330, and 15 an extra byte.
; Stack: 7.
.proc qp_object_set_long_timer
        jsr     qp_objects_check_slot
        sta     time
        stx     time+1
        jsr     find_reserve
        bcc     :+
        jmp     qp_heap_invalid
:       jsr     split_time
        ldx     qp_new_decrement
        bra     store_part
.endproc

; In place of qp_objects_store_timer.
store_short:
        pha
        phx
        jsr     find_reserve
        bcs     :+
        jsr     clear_reserve
:       plx
        pla
store_part:
        eor     #$FF
        inc     a
        jmp     qp_objects_store_timer + 3

; Returns AX = the time that the timer of object Y has left. Fails with QP_NOT_FOUND, and C then
; gets 0. Cycles: 230, and 15 an extra byte. Stack: 7.
.proc qp_object_time_left
        jsr     qp_objects_check_slot
        jsr     find_reserve
        lda     #0
        tax
        bcs     :+
        lda     (reserve_high),y
        tax
        lda     (reserve_low),y
:       sta     time
        sec
        lda     #0
        sbc     (qp_object_timer),y
        clc
        adc     time
        bcc     :+
        inx
        clc
:       rts
.endproc

.proc _qp_object_time_left
        tay
        jsr     qp_object_time_left
        bcc     :+
        txa
:       rts
.endproc

; In place of the start of qp_pass_expired. Keeps X.
.proc refill
        sta     time
        phx
        jsr     find_reserve
        plx
        bcs     expired
        sec
        lda     (reserve_low),y
        sbc     time
        sta     time
        lda     (reserve_high),y
        sbc     #0
        sta     time+1
        bcc     spent
        ora     time
        beq     spent
        jsr     split_time
        eor     #$FF
        inc     a
        sta     (qp_object_timer),y
        jmp     qp_pass_triggers
spent:  jsr     clear_reserve
expired:
        lda     #0
        sta     (qp_object_timer),y
        jmp     qp_pass_expired + 4
.endproc

; Returns A = the part of `time` for the timer's column, and puts the rest in reserve. Keeps X.
.proc split_time
        lda     time+1
        bne     long
        jsr     clear_reserve
        lda     time
        rts
long:   sec
        lda     time
        sbc     #LONGEST_PART
        sta     (reserve_low),y
        lda     time+1
        sbc     #0
        sta     (reserve_high),y
        lda     #LONGEST_PART
        rts
.endproc

.proc clear_reserve
        lda     #0
        sta     (reserve_low),y
        sta     (reserve_high),y
        rts
.endproc

; Points at the selected table's reserve, or sets the carry if it has none. Keeps Y.
.proc find_reserve
        phy
        ldy     #qp_table::support
        lda     (qp_objects_selected),y
        bit     #LONG_TIMERS
        sec
        beq     done
        and     #WIDE_WORLD
        beq     :+
        lda     #<-2
:       sbc     #2
        jsr     qp_objects_added_columns
        sta     reserve_low
        stx     reserve_low+1
        next_column qp_objects_capacity
        sta     reserve_high
        stx     reserve_high+1
done:   ply
        rts
.endproc
