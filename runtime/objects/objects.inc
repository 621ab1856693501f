; What the object modules share.
;
; A table's block holds, each `capacity` bytes long: the QP_COLUMN_ columns; the lane, with one byte
; more; and the user's columns. An object's lane is its decrement less one if it only moves and
; counts down, which glide in pass.s does quickly. For any other object, for an empty slot and past
; the last slot it is OFF_LANE.
;
; Long timers and a wide world each add two columns after the user's, in that order. They count as
; the user's, so that resizing, making and saving need not know of them.

        .include "qp_objects.inc"
        .include "../heap/heap.inc"

OWN_COLUMNS   = QP_COLUMN_EXTRA + 1     ; with the lane
OFF_LANE      = $FF
COLLIDE_SLOTS = 128
NO_SPRITE     = $FF
SCREEN_WIDTH  = 160
SCREEN_HEIGHT = 102

; More bits of a table's support.
WIDE_WORLD  = $40
LONG_TIMERS = $20

        .globalzp qp_object_lane
        .globalzp qp_objects_selected   ; its qp_table
        .globalzp qp_objects_record     ; the caller's structure, during a call
        .globalzp qp_objects_slot       ; keeps Y
        .global qp_objects_capacity     ; of the selected table; 0 if there is none
        .global qp_objects_glide_bound  ; the mode + 1 if glide points at the selected table, else 0
        .global qp_objects_screen_x, qp_objects_screen_y

        .global qp_objects_follow, qp_objects_follow_hook, qp_objects_block_size
        .global qp_objects_clear_from, qp_objects_check_slot, qp_objects_erase
        .global qp_objects_choose_lane, qp_objects_store_timer, qp_objects_store_size

        .global qp_objects_add_columns, qp_objects_added_columns
        .global qp_objects_note_corner, qp_objects_test_corner
        .global qp_objects_widen_pass, qp_objects_widen_collide, qp_objects_support

; Vectors that qp_objects_set_sprites fills in. Each takes and keeps Y = slot.
        .global qp_objects_draw         ; carry set if it did not
        .global qp_objects_animate      ; A = the type; keeps X
        .global qp_objects_measure      ; returns A = width, X = height
        .global qp_objects_rest         ; keeps A and X; due unless the next is NO_SPRITE
        .global qp_objects_sprite_type
        .global qp_objects_still_type   ; the same if its frames do not step in this pass

; Each field of a qp_object that lies unchanged in a column.
.macro for_each_field action
        action  qp_object::options,  qp_object_options
        action  qp_object::type,     qp_object_type
        action  qp_object::px,       qp_object_x_fraction
        action  qp_object::px + 1,   qp_object_x
        action  qp_object::py,       qp_object_y_fraction
        action  qp_object::py + 1,   qp_object_y
        action  qp_object::vx,       qp_object_vx_fraction
        action  qp_object::vx + 1,   qp_object_vx
        action  qp_object::vy,       qp_object_vy_fraction
        action  qp_object::vy + 1,   qp_object_vy
        action  qp_object::frame,    qp_object_frame
        action  qp_object::triggers, qp_object_triggers
.endmacro

; Steps AX to the next column. Carry is clear before and after.
.macro next_column stride
        .local  same_page
        adc     stride
        bcc     same_page
        inx
        clc
same_page:
.endmacro

; Points the absolute operand of each listed instruction at AX.
.macro point i1, i2, i3, i4
    .ifnblank i1
        sta     i1+1
        stx     i1+2
        point   i2, i3, i4
    .endif
.endmacro
