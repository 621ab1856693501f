; Processing a table. Y is the slot throughout, and X mostly holds its flags.

        .include "pass.inc"
        .export _qp_gravity := qp_gravity, _qp_plot_offset := qp_plot_offset
        .export _qp_game_window := qp_game_window, _qp_plot_window := qp_plot_window
        .export _qp_kill_window := qp_kill_window, _qp_wrap_window := qp_wrap_window
        .export _qp_pass_next := qp_pass_next

qp_this_pass = qp_objects_record

LAST_SLOT = QP_NO_OBJECT - 1
ANY_DRAW  = QP_OPTION_DRAW | QP_OPTION_USER_DRAW

        .bss
qp_gravity:          .res 4
qp_plot_offset:      .res 2
qp_objects_screen_x: .res 1
qp_objects_screen_y: .res 1
pass_mode:           .res 1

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

        .code

; Starts the qp_pass at AX over the table at qp_objects_table, in mode Y. Cycles: 90. Stack: 2.
.proc qp_pass_begin
        sta     qp_this_pass
        stx     qp_this_pass+1
        tya
        ldy     #qp_pass::mode
        sta     (qp_this_pass),y
        dey
        lda     qp_objects_table+1
        sta     (qp_this_pass),y
        lda     qp_objects_table
        sta     (qp_this_pass)
        ldy     #qp_pass::slot
        lda     #QP_NO_OBJECT
        sta     (qp_this_pass),y
        iny
        inc     a
        sta     (qp_this_pass),y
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
        sta     qp_this_pass
        stx     qp_this_pass+1
        ldy     #qp_pass::table + 1
        lda     (qp_this_pass),y
        tax
        lda     (qp_this_pass)
        cmp     qp_objects_selected
        bne     select
        cpx     qp_objects_selected+1
        bne     select
selected:
        iny
        lda     (qp_this_pass),y
        sta     pass_mode
        iny
        lda     (qp_this_pass),y
        .assert QP_NO_OBJECT = <-1, error
        inc     a
        bne     resume
        tax
        lda     pass_mode
        and     qp_objects_glide_bound
        bpl     first
        jmp     glide_test      ; it is aimed at this table, and neither it nor this pass draws
first:  ldy     #0
        bra     look

select: jsr     qp_table_select
        ldy     #qp_pass::table + 1
        bra     selected

resume: dec     a
        tax
        iny
        lda     (qp_this_pass),y
        phx
        ply
        and     #<~QP_REASON_DRAW
        beq     next
        jmp     after_attention
.endproc

only_moves:
        bit     pass_mode
        bmi     undrawn
        lda     (qp_object_options),y
        and     #ANY_DRAW
        bne     off_lane
undrawn:
        lda     (qp_object_lane),y
        inc     a
        beq     off_lane
        jmp     glide
past_end:
        jmp     finished
glided: lda     (qp_object_flags),y
        bpl     next
        tax
off_lane:
        txa
        bra     update

fall:   apply_gravity
        txa
        bra     move

next:   iny
look:   cpy     qp_objects_capacity
        bcs     past_end
        lda     (qp_object_flags),y
        bpl     next
        tax
qp_pass_at_object = *
        cmp     #QP_OBJECT_LIVE | QP_OBJECT_MOVE
        beq     only_moves

update: bit     #QP_OBJECT_GRAVITY
        bne     fall
move:   bit     #QP_OBJECT_MOVE
        beq     confine
        travel  qp_object_x, qp_object_x_fraction, qp_object_vx, qp_object_vx_fraction
        travel  qp_object_y, qp_object_y_fraction, qp_object_vy, qp_object_vy_fraction
        txa
confine:
        bit     #QP_OBJECT_WRAP
        beq     animated
        wrap    qp_wrap_window + qp_window::left, qp_object_x, qp_object_vx
        wrap    qp_wrap_window + qp_window::top, qp_object_y, qp_object_vy
animated:
        animate
        txa
        ldx     #0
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

draw:   bit     pass_mode
        bmi     onward
        lda     (qp_object_options),y
        bit     #ANY_DRAW
        beq     onward
qp_pass_to_draw = *
        tax
        and     #QP_OPTION_OFFSET
        bne     offset
        lda     (qp_object_x),y
        sta     qp_objects_screen_x
        lda     (qp_object_y),y
placed: sta     qp_objects_screen_y
        txa
        and     #QP_OPTION_PLOT | ANY_DRAW
        cmp     #QP_OPTION_DRAW
        bne     choose
just_draw:
        jsr     qp_objects_draw
        bcs     hand_over
drawn:  jmp     next

offset: lda     (qp_object_x),y
        sec
        sbc     qp_plot_offset
        sta     qp_objects_screen_x
        lda     (qp_object_y),y
        sec
        sbc     qp_plot_offset+1
        bra     placed

choose: bit     #QP_OPTION_PLOT
        beq     visible
        lda     qp_objects_screen_x
        unless_touching qp_plot_window + qp_window::left, qp_object_width, drawn
        lda     qp_objects_screen_y
        unless_touching qp_plot_window + qp_window::top, qp_object_height, drawn
        txa
visible:
        bit     #QP_OPTION_USER_DRAW
        beq     just_draw
        and     #QP_OPTION_DRAW
        beq     hand_over
        jsr     qp_objects_draw

hand_over:
        phy
        ldy     #qp_pass::px
        lda     qp_objects_screen_x
        sta     (qp_this_pass),y
        iny
        lda     qp_objects_screen_y
        sta     (qp_this_pass),y
        ply
        lda     #0
        ldx     #QP_REASON_DRAW

; Stops at slot Y, with triggers A and reasons X.
report: rest_sprites
        sty     qp_objects_slot
        ldy     #qp_pass::triggers
        sta     (qp_this_pass),y
        ldy     #qp_pass::slot
        lda     qp_objects_slot
        sta     (qp_this_pass),y
        iny
        txa
        sta     (qp_this_pass),y
        ldy     qp_objects_slot
        ldx     #0
        clc
        rts

qp_pass_only_moves = only_moves
qp_pass_update     = update
qp_pass_kill       = kill
qp_pass_onward     = next
qp_pass_timer      = timer
qp_pass_triggers   = triggers
qp_pass_expired    = expired
qp_pass_placed     = placed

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
        stop
        bit     #QP_OBJECT_KILL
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

; Updates objects from slot Y on for as long as they are in the lane, their timers hold and
; none is to be drawn.
; Cycles: 74 an object, 86 in a pass that draws, and 1 for each crossing of a page.
glide:  lda     pass_mode
        ora     #1
        cmp     qp_objects_glide_bound
        bne     aim_glide
glide_start:
        tya
        tax
        bra     glide_test
unless_drawn:
        tay
glide_options:
        lda     a:0,x
        and     #ANY_DRAW
        bne     glide_stop
        tya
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
glide_test:
        sec
lane:   lda     a:0,x
time:   adc     a:0,x
glide_on:
        bcc     again           ; or unless_drawn
        cpx     qp_objects_capacity
        bcs     finished
glide_stop:
        txa
        tay
        jmp     glided

finished:
        rest_sprites
        lda     #LAST_SLOT
        ldy     #qp_pass::slot
        sta     (qp_this_pass),y
        lda     #0
        iny
        sta     (qp_this_pass),y
        tax
        sec
        rts

aim_glide:
        sta     qp_objects_glide_bound
        .assert QP_PASS_NO_DRAW = $80, error
        asl     a
        lda     #<(again - (glide_on + 2))
        bcs     :+
        aim     qp_object_options, glide_options
        lda     #<(unless_drawn - (glide_on + 2))
:       sta     glide_on+1
        aim     qp_object_timer, again, time
        aim     qp_object_lane, lane
        aim     qp_object_x_fraction, xf_in, xf_out
        aim     qp_object_x, x_in, x_out
        aim     qp_object_y_fraction, yf_in, yf_out
        aim     qp_object_y, y_in, y_out
        aim     qp_object_vx_fraction, vxf
        aim     qp_object_vx, vx
        aim     qp_object_vy_fraction, vyf
        aim     qp_object_vy, vy
        jmp     glide_start
