; The steps of a pass that differ in a wide world: moving, the windows, and finding the place on the
; screen. Timers, triggers and drawing stay in pass.s. Y is the slot, and X mostly holds its flags.

        .include "pass.inc"
        .export _qp_wide_offset := qp_wide_offset, _qp_wide_game_window := qp_wide_game_window
        .export _qp_wide_kill_window := qp_wide_kill_window
        .export _qp_wide_wrap_window := qp_wide_wrap_window

        .assert WIDE_WORLD = $40, error, "BVS tests for it"

        .bss
no_offset:      .res 4
qp_wide_offset: .res 4
gap:            .res 2          ; from a window's edge to an object's

        .data
qp_wide_game_window: .word 0, 0, 160, 102
qp_wide_kill_window: .word 0, 0, 160, 102
qp_wide_wrap_window: .word 0, 0, 160, 102

.define ACROSS qp_object_x, qp_object_x_high
.define DOWN   qp_object_y, qp_object_y_high

; In these, `edge` is a window's left or top, and its width or height lies EXTENT further on.
EXTENT = qp_wide_window::width - qp_wide_window::left
TOP    = qp_wide_window::top

; Adds the carry out of the low byte, and the speed's sign.
.macro travel_high high, speed
        .local  forward
        lda     (speed),y
        and     #$80
        beq     forward
        lda     #$FF
forward:
        adc     (high),y
        sta     (high),y
.endmacro

.macro measure_gap edge, low, high
        sec
        lda     (low),y
        sbc     edge
        sta     gap
        lda     (high),y
        sbc     edge+1
        sta     gap+1
.endmacro

.macro wrap edge, low, high, velocity
        .local  forward, store, inside
        measure_gap edge, low, high
        compare16 gap, edge + ::EXTENT
        bcc     inside
        lda     (velocity),y
        bpl     forward
        clc
        lda     (low),y
        adc     edge + ::EXTENT
        sta     (low),y
        lda     (high),y
        adc     edge + ::EXTENT + 1
        bra     store
forward:
        lda     (low),y
        sbc     edge + ::EXTENT
        sta     (low),y
        lda     (high),y
        sbc     edge + ::EXTENT + 1
store:  sta     (high),y
inside:
.endmacro

; Moves `gap` to the object's last pixel. Carry set if that crosses the window's edge.
.macro to_last_pixel size
        lda     (size),y
        jsr     widen_gap
.endmacro

.macro unless_touching edge, low, high, size, target
        .local  touches
        measure_gap edge, low, high
        compare16 gap, edge + ::EXTENT
        bcc     touches
        to_last_pixel size
        bcc     target
touches:
.endmacro

.macro unless_inside edge, low, high, size, target
        measure_gap edge, low, high
        to_last_pixel size
        bcs     target
        compare16 gap, edge + ::EXTENT
        bcs     target
.endmacro

; Stores the place on the screen, unless a byte would take it for another: see sprites.s.
.macro unless_near_screen offset, low, high, screen, extent, target
        sec
        lda     (low),y
        sbc     offset,x
        sta     screen
        lda     (high),y
        sbc     offset+1,x
        pha
        lda     screen
        cmp     #extent
        pla
        adc     #0
        bne     target
.endmacro

        .code

; Keeps X.
.proc qp_objects_widen_pass
        divert  qp_pass_at_object, JMP_OPCODE, wide_update
        divert  qp_pass_to_draw, JMP_OPCODE, wide_place
        rts
.endproc

.proc wide_update
        bit     qp_objects_support
        bvs     wide
        cmp     #QP_OBJECT_LIVE | QP_OBJECT_MOVE
        bne     :+
        jmp     qp_pass_only_moves
:       jmp     qp_pass_update

wide:   bit     #QP_OBJECT_GRAVITY
        beq     move
        apply_gravity
        txa
move:   bit     #QP_OBJECT_MOVE
        beq     confine
        travel  qp_object_x, qp_object_x_fraction, qp_object_vx, qp_object_vx_fraction
        travel_high qp_object_x_high, qp_object_vx
        travel  qp_object_y, qp_object_y_fraction, qp_object_vy, qp_object_vy_fraction
        travel_high qp_object_y_high, qp_object_vy
        txa
confine:
        bit     #QP_OBJECT_WRAP
        beq     :+
        jsr     wrap_round
:       animate
        txa
        ldx     #0
        stop
        bit     #QP_OBJECT_KILL
        beq     game
        jsr     test_kill_window
        bcs     :+
        jmp     qp_pass_kill
:       lda     (qp_object_flags),y
game:   bit     #QP_OBJECT_GAME
        bne     test_game_window
        jmp     qp_pass_timer
.endproc

.proc test_game_window
        unless_inside qp_wide_game_window, ACROSS, qp_object_width, outside
        unless_inside qp_wide_game_window + TOP, DOWN, qp_object_height, outside
        jmp     qp_pass_timer
outside:
        ldx     #QP_REASON_GAME
        jmp     qp_pass_timer
.endproc

; Carry clear if the object is to die.
.proc test_kill_window
        unless_touching qp_wide_kill_window, ACROSS, qp_object_width, gone
        unless_touching qp_wide_kill_window + TOP, DOWN, qp_object_height, gone
        sec
gone:   rts
.endproc

.proc wrap_round
        wrap    qp_wide_wrap_window, ACROSS, qp_object_vx
        wrap    qp_wide_wrap_window + TOP, DOWN, qp_object_vy
        rts
.endproc

; Adds size A, less one.
.proc widen_gap
        dec     a
        clc
        adc     gap
        sta     gap
        lda     gap+1
        adc     #0
        sta     gap+1
        rts
.endproc

.proc wide_place
        tax
        bit     qp_objects_support
        bvs     wide
        and     #QP_OPTION_OFFSET
        jmp     qp_pass_to_draw + 3

wide:   phx
        and     #QP_OPTION_OFFSET
        .assert QP_OPTION_OFFSET / 2 = qp_wide_offset - no_offset, error
        lsr     a
        tax
        unless_near_screen no_offset, ACROSS, qp_objects_screen_x, SCREEN_WIDTH, far
        unless_near_screen no_offset + 2, DOWN, qp_objects_screen_y, SCREEN_HEIGHT, far
        plx
        lda     qp_objects_screen_y
        jmp     qp_pass_placed
far:    plx
        jmp     qp_pass_onward
.endproc
