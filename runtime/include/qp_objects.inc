; Object tables. qprof-memory(3) is the reference; each routine's source gives its cycles.
;
; A table is a heap block with one column of bytes for each field, and an object is a slot number.
; The columns of the selected table are zero-page pointers, which follow it when the heap moves it:
;
;       lda     (qp_object_x),y
;
; Positions are 8.8 fixed point, in a world of 256 by 256 pixels that wraps, so 250 is also -6.
; A table may ask for a wide world instead, of 65,536 by 65,536.
; Routines return with carry clear, or with carry set and a status in A. They clobber A and X, and
; Y unless it is their slot. They belong to one thread, and no interrupt handler may call them.

.ifndef QP_OBJECTS_INC
QP_OBJECTS_INC = 1

        .include "qp_heap.inc"

QP_NO_OBJECT = $FF
QP_SCALE_ONE = 64
QP_SIZE_MAX  = 120

; Flags. Change them with qp_object_set_flags.
QP_OBJECT_MOVE    = $01
QP_OBJECT_WRAP    = $02         ; its corner stays inside qp_wrap_window
QP_OBJECT_KILL    = $04         ; deleted when wholly outside qp_kill_window
QP_OBJECT_GAME    = $08         ; asks for attention when partly outside qp_game_window
QP_OBJECT_STOP    = $10         ; its velocity is cleared after use
QP_OBJECT_GRAVITY = $20
QP_OBJECT_ANIMATE = $40
QP_OBJECT_LIVE    = $80         ; kept by the library

; Options. Write them directly.
QP_OPTION_DIE       = $01       ; when its timer expires
QP_OPTION_ASK       = $02       ; ... for attention
QP_OPTION_SAVE      = $04
QP_OPTION_OFFSET    = $08       ; follows qp_plot_offset
QP_OPTION_PLOT      = $10       ; drawn only when it touches qp_plot_window
QP_OPTION_USER_DRAW = $20
QP_OPTION_DRAW      = $40
QP_OPTION_COLLIDE   = $80

QP_REASON_TIMER   = $01
QP_REASON_GAME    = $02
QP_REASON_TRIGGER = $04
QP_REASON_DRAW    = $08         ; always alone

QP_TABLE_COLLIDE = $80          ; collision support, for up to 128 objects
QP_PASS_DRAW     = $00
QP_PASS_NO_DRAW  = $80
QP_SCAN_EQUAL    = $00          ; field & mask = value
QP_SCAN_ANY      = $80          ; field & mask <> 0

.enum
        QP_COLUMN_OPTIONS
        QP_COLUMN_X
        QP_COLUMN_Y
        QP_COLUMN_WIDTH
        QP_COLUMN_HEIGHT
        QP_COLUMN_FLAGS
        QP_COLUMN_TRIGGERS
        QP_COLUMN_X_FRACTION
        QP_COLUMN_Y_FRACTION
        QP_COLUMN_VX
        QP_COLUMN_VY
        QP_COLUMN_VX_FRACTION
        QP_COLUMN_VY_FRACTION
        QP_COLUMN_TIMER         ; holds minus the time left
        QP_COLUMN_DECREMENT
        QP_COLUMN_TYPE
        QP_COLUMN_FRAME
        QP_COLUMN_SCALE
        QP_COLUMN_EXTRA         ; the first of the user's
.endenum

.struct qp_table
        data     .addr          ; the owner of its block
        capacity .byte
        extra    .byte          ; user bytes for each object
        support  .byte          ; 0 or QP_TABLE_COLLIDE
        name     .byte 9
        passes   .byte
        widest   .byte
        tallest  .byte
.endstruct

; Defines a table, in a writable segment, for qp_table_claim.
.macro qp_define_table name, capacity, extra, support
        .assert .strlen(name) <= 8, error, "a table's name has at most 8 characters"
        .addr   0
        .byte   capacity, extra, support, name
        .res    12 - .strlen(name), 0
.endmacro

; An object's values, for qp_object_make and qp_object_read.
.struct qp_object
        flags     .byte
        options   .byte
        type      .byte         ; an index into the sprites, if it is drawn or animated
        px        .word         ; the top left corner
        py        .word
        vx        .word
        vy        .word
        timer     .byte
        decrement .byte         ; 0 for no timer
        width     .byte         ; 0 takes both sizes from the sprite
        height    .byte
        scale     .byte         ; 0 for QP_SCALE_ONE
        frame     .byte
        triggers  .byte
.endstruct

; A sprite control block, which Suzy reads in place, and its animation.
.struct qp_sprite
        sprctl0  .byte
        sprctl1  .byte          ; must reload the sizes (REHV) and no more
        sprcoll  .byte
        next     .addr          ; 0
        image    .addr          ; this and the next four are set for each object
        hpos     .word
        vpos     .word
        hsize    .word
        vsize    .word
        palette  .byte 8
        width    .byte
        height   .byte
        pace     .byte          ; passes for each frame, less one: 0, 1, 3 ... 255
        count    .byte          ; frames, 1 to 128
        frames   .addr          ; the address of each frame's image
.endstruct

.struct qp_window
        left    .byte
        top     .byte
        width   .byte
        height  .byte
.endstruct

.struct qp_wide_window
        left    .word
        top     .word
        width   .word
        height  .word
.endstruct

.struct qp_pass
        table    .addr
        mode     .byte
        slot     .byte
        reason   .byte
        triggers .byte
        px       .byte          ; for QP_REASON_DRAW: where, on the screen
        py       .byte
.endstruct

.struct qp_scan
        table   .addr
        kind    .byte
        column  .byte
        mask    .byte
        value   .byte
        next    .byte           ; the slot to look at next; start with 0
.endstruct

.struct qp_search
        first_table  .addr
        second_table .addr
        first        .byte      ; the slots of the last pair
        second       .byte
.endstruct

; Read any of these columns. Write those on the first four lines; the others have routines.
        .globalzp qp_object_x, qp_object_y, qp_object_x_fraction, qp_object_y_fraction
        .globalzp qp_object_vx, qp_object_vy, qp_object_vx_fraction, qp_object_vy_fraction
        .globalzp qp_object_options, qp_object_type, qp_object_frame, qp_object_scale
        .globalzp qp_object_extra
        .globalzp qp_object_flags, qp_object_triggers, qp_object_width, qp_object_height
        .globalzp qp_object_timer, qp_object_decrement

        .global qp_gravity              ; two 8.8 words: x, y
        .global qp_plot_offset          ; two bytes: x, y
        .global qp_game_window, qp_plot_window, qp_kill_window, qp_wrap_window

; In a wide world.
        .globalzp qp_object_x_high, qp_object_y_high    ; columns to read and write
        .global qp_wide_offset          ; two words: x, y
        .global qp_wide_game_window, qp_wide_kill_window, qp_wide_wrap_window

; AX = a qp_table that is not claimed yet.
        .global qp_table_use_wide_world
        .global qp_table_use_long_timers

; AX = qp_table. All but release select it.
        .global qp_table_claim
        .global qp_table_release
        .global qp_table_select
        .global qp_table_resize         ; Y = capacity
        .global qp_table_wipe
        .global qp_table_count          ; returns A = live objects
        .global qp_table_column         ; A = column of the selected table; returns AX = address

; In the selected table.
        .global qp_object_make          ; AX = qp_object; returns Y = slot
        .global qp_object_take          ; returns Y = slot of a blank object
        .global qp_object_read          ; Y = slot, AX = qp_object to fill
        .global qp_object_delete        ; Y = slot
        .global qp_object_set_flags     ; Y = slot, A = flags
        .global qp_object_set_timer     ; Y = slot, A = time, X = decrement
        .global qp_object_set_long_timer ; Y = slot, AX = time, qp_objects_table = decrement
        .global qp_object_time_left     ; Y = slot; returns AX
        .global qp_object_set_size      ; Y = slot, A = width or 0 for the sprite's, X = height
        .global qp_object_trigger       ; Y = slot, A = bits

        .global qp_objects_set_sprites  ; AX = the address of each type's qp_sprite

; Iterators. Carry set means the end.
        .globalzp qp_objects_table      ; word: a second argument
        .global qp_pass_begin           ; AX = qp_pass, qp_objects_table, Y = QP_PASS_ mode
        .global qp_pass_next            ; AX = qp_pass; selects; returns A = reason, Y = slot
        .global qp_pass_next_masked     ; the same, with Y = the trigger bits to stop for
        .global qp_scan_next            ; AX = qp_scan; selects; returns Y = slot
        .global qp_collide_begin        ; AX = first table, qp_objects_table = second
        .global qp_collide_next         ; returns Y = slot in the first, X = slot in the second
        .global qp_search_begin         ; AX = qp_search, with its tables filled in
        .global qp_search_next          ; AX = qp_search; selects the first table; returns the same

.endif
