; The selected table.

        .include "objects.inc"
        .export _qp_table_select := qp_table_select

.macro column name
name:   .res    2
        .exportzp .ident(.concat("_", .string(name))) := name
.endmacro

COLUMN_BYTES = 2 * QP_COLUMN_EXTRA
UNROLL       = 6
        .assert QP_COLUMN_EXTRA .mod UNROLL = 0, error

        .zeropage
columns:
        column  qp_object_options
        column  qp_object_x
        column  qp_object_y
        column  qp_object_width
        column  qp_object_height
        column  qp_object_flags
        column  qp_object_triggers
        column  qp_object_x_fraction
        column  qp_object_y_fraction
        column  qp_object_vx
        column  qp_object_vy
        column  qp_object_vx_fraction
        column  qp_object_vy_fraction
        column  qp_object_timer
        column  qp_object_decrement
        column  qp_object_type
        column  qp_object_frame
        column  qp_object_scale
        .assert * - columns = COLUMN_BYTES, error
        column  qp_object_extra
qp_object_lane:      .res 2
qp_objects_selected: .res 2
qp_objects_table:    .res 2
qp_objects_record:   .res 2
qp_objects_slot:     .res 1

        .bss
qp_objects_capacity:    .res 1
qp_objects_glide_bound: .res 1

        .data
qp_objects_follow_hook:
        jmp     qp_heap_ok
qp_objects_draw:
        jmp     qp_heap_fail
qp_objects_animate:
        jmp     done
qp_objects_measure:
        jmp     one_pixel
qp_objects_rest:
        jmp     done
qp_objects_sprite_type:
        .byte   NO_SPRITE
qp_objects_still_type:
        .byte   NO_SPRITE

        .code

one_pixel:
        lda     #1
        tax
done:   rts

; Catches up after a table has moved, changed its capacity or gone.
.proc qp_objects_follow
        lda     qp_objects_capacity
        beq     :+
        jsr     bind
:       jmp     qp_objects_follow_hook
.endproc

; Points the columns at the table at AX. Fails with QP_NOT_FOUND if it is not claimed.
; Cycles: 39 if it is selected already, else up to 460. Stack: 2.
.proc qp_table_select
        cmp     qp_objects_selected
        bne     other
        cpx     qp_objects_selected+1
        bne     other
        ldy     qp_objects_capacity
        beq     other
        lda     #QP_OK
        tax
        clc
        rts
other:  sta     qp_objects_selected
        stx     qp_objects_selected+1
.endproc
        .assert * = bind, error

.proc bind
stride = qp_object_extra                ; until that is set
        stz     qp_objects_glide_bound
        stz     qp_objects_capacity
        ldy     #qp_table::data + 1
        lda     (qp_objects_selected),y
        bne     :+
        jmp     qp_heap_not_found
:       tax
        ldy     #qp_table::capacity
        lda     (qp_objects_selected),y
        sta     qp_objects_capacity
        sta     stride
        txa
        tay
        lda     (qp_objects_selected)
        ldx     #<-COLUMN_BYTES
        clc
each:
    .repeat ::UNROLL, i
        sta     <(columns + COLUMN_BYTES + 2 * i),x
        sty     <(columns + COLUMN_BYTES + 2 * i + 1),x
        adc     stride
        bcc     :+
        iny
        clc
:
    .endrepeat
        sta     qp_object_lane
        txa
        adc     #2 * UNROLL
        tax
        lda     qp_object_lane
        bcc     each
        sty     qp_object_lane+1
        adc     stride                  ; with the carry set, for the lane's extra byte
        bcc     :+
        iny
:       sta     qp_object_extra
        sty     qp_object_extra+1
bound:  jmp     qp_heap_ok
.endproc
        .export qp_objects_bound = bind::bound  ; for wide.s
