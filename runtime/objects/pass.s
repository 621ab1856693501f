; Processing a table. Y is the slot throughout, and X mostly holds its flags.

        .include "objects.inc"
        .export _qp_gravity := qp_gravity, _qp_plot_offset := qp_plot_offset
        .export _qp_game_window := qp_game_window, _qp_plot_window := qp_plot_window
        .export _qp_kill_window := qp_kill_window, _qp_wrap_window := qp_wrap_window
        .export _qp_pass_next := qp_pass_next

pass = qp_objects_record
LAST_SLOT = QP_NO_OBJECT - 1

        .bss
qp_gravity:          .res 4
qp_plot_offset:      .res 2
qp_objects_passes:   .res 1
qp_objects_screen_x: .res 1
qp_objects_screen_y: .res 1
mode:                .res 1

        .data
qp_game_window: .byte 0, 0, 160, 102
qp_plot_window: .byte 0, 0, 160, 102
qp_kill_window: .byte 0, 0, 160, 102
qp_wrap_window: .byte 0, 0, 160, 102

; In these, `edge` is a window's left or top, and its width or height lies EXTENT further on.
EXTENT = qp_window::width - qp_window::left

; Branches unless a span from A, of the object's `size`, touches the window's.
.macro unless_touching edge, size, target
        .local  touches
        sec
        sbc     edge
        cmp     edge + ::EXTENT
        bcc     touches
        dec     a
        clc
        adc     (size),y
        bcc     target
touches:
.endmacro

.macro unless_inside edge, position, size, target
        lda     (position),y
        sec
        sbc     edge
        clc
        adc     (size),y
        bcs     target
        dec     a
        cmp     edge + ::EXTENT
        bcs     target
.endmacro

.macro wrap edge, position, velocity
        .local  forward, store, inside
        lda     (position),y
        sec
        sbc     edge
        cmp     edge + ::EXTENT
        bcc     inside
        lda     (velocity),y
        bpl     forward
        lda     (position),y
        clc
        adc     edge + ::EXTENT
        bra     store
forward:
        lda     (position),y
        sbc     edge + ::EXTENT
store:  sta     (position),y
inside:
.endmacro

.macro rest_sprites
        .local  resting
        bit     qp_objects_sprite_type
        bmi     resting
        jsr     qp_objects_rest
resting:
.endmacro

.macro accelerate whole, fraction, amount
        clc
        lda     (fraction),y
        adc     amount
        sta     (fraction),y
        lda     (whole),y
        adc     amount+1
        sta     (whole),y
.endmacro

.macro travel whole, fraction, speed, speed_fraction
        clc
        lda     (fraction),y
        adc     (speed_fraction),y
        sta     (fraction),y
        lda     (whole),y
        adc     (speed),y
        sta     (whole),y
.endmacro

        .code

; Starts the qp_pass at AX over the table at qp_objects_table, in mode Y. Cycles: 90. Stack: 2.
.proc qp_pass_begin
        sta     pass
        stx     pass+1
        tya
        ldy     #qp_pass::mode
        sta     (pass),y
        dey
        lda     qp_objects_table+1
        sta     (pass),y
        lda     qp_objects_table
        sta     (pass)
        ldy     #qp_pass::slot
        lda     #QP_NO_OBJECT
        sta     (pass),y
        iny
        inc     a
        sta     (pass),y
        ldy     #qp_table::passes
        lda     (qp_objects_table),y
        inc     a
        sta     (qp_objects_table),y
        rts
.endproc

; Goes on with the qp_pass at AX to the next object that needs the caller, and selects its table.
; Returns A = the reason, X = 0 and Y = the slot; at the end A = 0, with carry set.
; Cycles: see qprof-memory(3). Stack: 6; 15 to draw.
.proc qp_pass_next
        sta     pass
        stx     pass+1
        ldy     #qp_pass::table + 1
        lda     (pass),y
        tax
        lda     (pass)
        jsr     qp_table_select
        ldy     #qp_table::passes
        lda     (qp_objects_selected),y
        sta     qp_objects_passes
        ldy     #qp_pass::mode
        lda     (pass),y
        sta     mode
        ldy     #qp_pass::reason
        lda     (pass),y
        tax
        dey
        lda     (pass),y
        tay
        txa
        and     #<~QP_REASON_DRAW
        beq     next
        jmp     after_attention
.endproc

finished:
        rest_sprites
        lda     #LAST_SLOT
        ldy     #qp_pass::slot
        sta     (pass),y
        lda     #0
        iny
        sta     (pass),y
        tax
        sec
        rts

undrawn:
        lda     (qp_object_lane),y
        inc     a
        beq     update
        jsr     glide
        cpy     qp_objects_capacity
        bcs     finished
        lda     (qp_object_flags),y
        tax
        bmi     update

next:   iny
        cpy     qp_objects_capacity
        bcs     finished
        lda     (qp_object_flags),y
        bpl     next
        tax
        bit     mode
        bmi     undrawn

update: txa
        bit     #QP_OBJECT_GRAVITY
        beq     move
        accelerate qp_object_vx, qp_object_vx_fraction, qp_gravity
        accelerate qp_object_vy, qp_object_vy_fraction, qp_gravity+2
        txa
move:   bit     #QP_OBJECT_MOVE
        beq     confine
        travel  qp_object_x, qp_object_x_fraction, qp_object_vx, qp_object_vx_fraction
        travel  qp_object_y, qp_object_y_fraction, qp_object_vy, qp_object_vy_fraction
        txa
confine:
        bit     #QP_OBJECT_WRAP
        beq     others
        wrap    qp_wrap_window + qp_window::left, qp_object_x, qp_object_vx
        wrap    qp_wrap_window + qp_window::top, qp_object_y, qp_object_vy
        txa
others: bit     #QP_OBJECT_ANIMATE
        beq     :+
        jsr     qp_objects_animate
        txa
:       ldx     #0
        bit     #QP_OBJECT_STOP | QP_OBJECT_KILL | QP_OBJECT_GAME
        beq     timer
        jsr     check_windows
        bcs     kill

; From here X gathers reasons.
timer:  lda     (qp_object_decrement),y
        beq     triggers
        lda     (qp_object_timer),y
        beq     expired         ; still waiting for the verdict of a pass that was given up
        clc
        adc     (qp_object_decrement),y
        bcs     expired
        sta     (qp_object_timer),y
triggers:
        txa
        ora     (qp_object_triggers),y
        beq     draw

        lda     (qp_object_triggers),y
        pha
        beq     :+
        lda     #0
        sta     (qp_object_triggers),y
        txa
        ora     #QP_REASON_TRIGGER
        tax
:       phx
        jsr     qp_objects_choose_lane
        plx
        pla
        jmp     report

expired:
        lda     #0
        sta     (qp_object_timer),y
        lda     (qp_object_options),y
        bit     #QP_OPTION_ASK
        beq     :+
        .assert QP_REASON_TIMER = 1, error
        inx
        bra     triggers
:       .assert QP_OPTION_DIE = 1, error
        lsr     a
        bcs     kill
        jsr     stop_timer
        bra     triggers
kill:   jsr     qp_objects_erase
onward: jmp     next

; A is the reason that the caller has just dealt with.
after_attention:
        cpy     qp_objects_capacity
        bcs     onward
        lsr     a
        lda     (qp_object_flags),y
        bpl     onward
        bcc     draw
        lda     (qp_object_timer),y
        bne     draw
        lda     (qp_object_options),y
        lsr     a
        bcs     kill
        jsr     stop_timer

draw:   bit     mode
        bmi     onward
        lda     (qp_object_options),y
        bit     #QP_OPTION_DRAW | QP_OPTION_USER_DRAW
        beq     onward
        tax
        and     #QP_OPTION_OFFSET
        bne     offset
        lda     (qp_object_x),y
        sta     qp_objects_screen_x
        lda     (qp_object_y),y
placed: sta     qp_objects_screen_y
        txa
        bit     #QP_OPTION_PLOT
        beq     visible
        lda     qp_objects_screen_x
        unless_touching qp_plot_window + qp_window::left, qp_object_width, onward
        lda     qp_objects_screen_y
        unless_touching qp_plot_window + qp_window::top, qp_object_height, onward
        txa
visible:
        and     #QP_OPTION_DRAW
        beq     hand_over
        jsr     qp_objects_draw
        bcs     hand_over
        lda     (qp_object_options),y
        and     #QP_OPTION_USER_DRAW
        bne     hand_over
        jmp     next
offset: lda     (qp_object_x),y
        sec
        sbc     qp_plot_offset
        sta     qp_objects_screen_x
        lda     (qp_object_y),y
        sec
        sbc     qp_plot_offset+1
        bra     placed

hand_over:
        phy
        ldy     #qp_pass::px
        lda     qp_objects_screen_x
        sta     (pass),y
        iny
        lda     qp_objects_screen_y
        sta     (pass),y
        ply
        lda     #0
        ldx     #QP_REASON_DRAW

; Stops at slot Y, with triggers A and reasons X.
report: rest_sprites
        sty     qp_objects_slot
        ldy     #qp_pass::triggers
        sta     (pass),y
        ldy     #qp_pass::slot
        lda     qp_objects_slot
        sta     (pass),y
        iny
        txa
        sta     (pass),y
        ldy     qp_objects_slot
        ldx     #0
        clc
        rts

; Keeps X.
.proc stop_timer
        lda     #0
        sta     (qp_object_decrement),y
        lda     #OFF_LANE
        sta     (qp_object_lane),y
        rts
.endproc

; Acts on the flags in A. Carry set if the object is to die; else X may become QP_REASON_GAME.
.proc check_windows
        bit     #QP_OBJECT_STOP
        beq     :+
        txa
        sta     (qp_object_vx),y
        sta     (qp_object_vx_fraction),y
        sta     (qp_object_vy),y
        sta     (qp_object_vy_fraction),y
        lda     (qp_object_flags),y
:       bit     #QP_OBJECT_KILL
        beq     game
        lda     (qp_object_x),y
        unless_touching qp_kill_window + qp_window::left, qp_object_width, gone
        lda     (qp_object_y),y
        unless_touching qp_kill_window + qp_window::top, qp_object_height, gone
        lda     (qp_object_flags),y
game:   bit     #QP_OBJECT_GAME
        beq     done
        unless_inside qp_game_window + qp_window::left, qp_object_x, qp_object_width, outside
        unless_inside qp_game_window + qp_window::top, qp_object_y, qp_object_height, outside
done:   clc
        rts
outside:
        ldx     #QP_REASON_GAME
        bra     done
gone:   sec
        rts
.endproc

        .data                   ; patches itself

.macro aim column, i1, i2, i3
        lda     column
        ldx     column+1
        point   i1, i2, i3
.endmacro

; Updates objects from slot Y on for as long as they are in the lane and their timers hold. Returns
; Y = the first slot that it left alone. Cycles: 74 an object, and 1 for each crossing of a page.
.proc glide
        lda     qp_objects_glide_bound
        beq     bind
start:  tya
        tax
        bra     test
again:  sta     a:0,x
xf_in:  lda     a:0,x
vxf:    adc     a:0,x
xf_out: sta     a:0,x
x_in:   lda     a:0,x
vx:     adc     a:0,x
x_out:  sta     a:0,x
        clc
yf_in:  lda     a:0,x
vyf:    adc     a:0,x
yf_out: sta     a:0,x
y_in:   lda     a:0,x
vy:     adc     a:0,x
y_out:  sta     a:0,x
        inx
test:   sec
lane:   lda     a:0,x
time:   adc     a:0,x
        bcc     again
        txa
        tay
        rts

bind:   aim     qp_object_timer, again, time
        aim     qp_object_lane, lane
        aim     qp_object_x_fraction, xf_in, xf_out
        aim     qp_object_x, x_in, x_out
        aim     qp_object_y_fraction, yf_in, yf_out
        aim     qp_object_y, y_in, y_out
        aim     qp_object_vx_fraction, vxf
        aim     qp_object_vx, vx
        aim     qp_object_vy_fraction, vyf
        aim     qp_object_vy, vy
        inc     qp_objects_glide_bound
        jmp     start
.endproc
