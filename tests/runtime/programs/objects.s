; Links all of the object tables, with tables, records and two sprites for the suites to use.

        .include "qp_objects.inc"
        .include "lynx.inc"
        .forceimport qp_table_release, qp_object_take, qp_object_set_size, qp_object_set_flags
        .export _main, tables, the_values, the_passes, the_scan, the_searches, spare, sprites
        .export prepare_suzy

SCREEN           = $C038
FOUR_BITS_NORMAL = $C4
LITERAL_SIZED    = $90
COLLISIONS_OFF   = $20

        .data
tables: qp_define_table "first", 8, 0, 0
        .res    32 * .sizeof(qp_table)

.macro sprite width, height, pace, count, frames
        .byte   FOUR_BITS_NORMAL, LITERAL_SIZED, COLLISIONS_OFF
        .res    12
        .byte   $01, $23, $45, $67, $89, $AB, $CD, $EF
        .byte   width, height, pace, count
        .addr   frames
.endmacro

sprites:
        .addr   block, blink
block:  sprite  4, 2, 0, 1, block_frames
blink:  sprite  4, 2, 1, 3, blink_frames
block_frames:
        .addr   pen1
blink_frames:
        .addr   pen2, pen3, pen4

; Images of 4 by 2 pixels in one pen.
.macro image pen
        .byte   4, $11 * pen, $11 * pen, 0, 4, $11 * pen, $11 * pen, 0, 0
.endmacro
pen1:   image   1
pen2:   image   2
pen3:   image   3
pen4:   image   4

        .bss
the_values: .res .max(.sizeof(qp_object), .sizeof(qp_block))
the_passes: .res 2 * .sizeof(qp_pass)
the_scan:   .tag qp_scan
the_searches: .res 2 * .sizeof(qp_search)
spare:  .res 2

        .rodata
        .addr   qp_heap_init, qp_heap_set_mode, qp_heap_claim, qp_heap_release, qp_heap_check
        .addr   qp_heap_space, qp_heap_tidy_step, qp_table_claim, qp_table_resize, qp_table_count
        .addr   qp_object_make, qp_object_read, qp_object_delete, qp_objects_set_sprites
        .addr   qp_pass_next, qp_scan_next, qp_collide_next, qp_search_next
        .addr   qp_table_use_wide_world, qp_table_use_long_timers, qp_pass_next_masked

        .code
_main:  bra     _main

prepare_suzy:
        lda     #<SCREEN
        sta     VIDBASL
        lda     #>SCREEN
        sta     VIDBASH
        lda     #1
        sta     SUZYBUSEN
        lda     #COLLISIONS_OFF
        sta     SPRSYS
        stz     HOFFL
        stz     VOFFL
        rts
