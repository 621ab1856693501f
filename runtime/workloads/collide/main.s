; Searches 8 by 8 boxes, strewn at random over the screen and afresh in each round, for overlaps.
; Each search is checked against one that tries every pair.

        .include "qp_objects.inc"
        .include "../verdict.inc"
        .export _main

ROUNDS     = 128
BOX        = 8
AREA_BYTES = $1440              ; which leaves the search's links within one page

        .zeropage
pairs:   .res 1
seed:    .res 2
other_x: .res 2
other_y: .res 2

        .data
many:   qp_define_table "many", 64, 0, QP_TABLE_COLLIDE
more:   qp_define_table "more", 64, 0, QP_TABLE_COLLIDE
rocks:  qp_define_table "rocks", 32, 0, QP_TABLE_COLLIDE
shots:  qp_define_table "shots", 8, 0, QP_TABLE_COLLIDE

        .bss
values: .tag qp_object
left:   .res 1
others: .res 1
limit:  .res 1
area:   .res AREA_BYTES

.macro with table, routine
        lda     #<table
        ldx     #>table
        jsr     routine
.endmacro

; Counts the overlapping pairs. This is the routine that is measured.
.macro search first, second
        .local  again, done
        lda     #<second
        sta     qp_objects_table
        lda     #>second
        sta     qp_objects_table+1
        with    first, qp_collide_begin
        stz     pairs
again:  jsr     qp_collide_next
        bcs     done
        inc     pairs
        bra     again
done:   rts
.endmacro

; Takes one from `pairs` for each overlap, with `others` slots of the second table.
.macro recount first, second, count
        with    second, keep_other
        lda     #count
        sta     others
        with    first, try_all
.endmacro

        .code

.proc collide_64_64
        search  many, more
.endproc

.proc collide_32_8
        search  rocks, shots
.endproc

.proc collide_64_self
        search  many, many
.endproc

.proc _main
        sei
        qp_heap_for 0, AREA_BYTES
        with    area, qp_heap_init
        lda     #QP_OPTION_COLLIDE
        sta     values + qp_object::options
        lda     #BOX
        sta     values + qp_object::width
        sta     values + qp_object::height
        sta     seed
        sta     seed+1
        with    many, qp_table_claim
        with    more, qp_table_claim
        with    rocks, qp_table_claim
        with    shots, qp_table_claim
        lda     #0
        rol     a
        fail_unless_equal "no room for the tables"
        lda     #ROUNDS
        sta     left

again:  with    many, strew
        with    more, strew
        with    rocks, strew
        with    shots, strew
        jsr     collide_64_64
        recount many, more, 64
        jsr     collide_32_8
        recount rocks, shots, 8
        jsr     collide_64_self
        lda     pairs           ; trying all meets each pair twice, and each box once with itself
        asl     a
        clc
        adc     #64
        sta     pairs
        recount many, many, 64
        dec     left
        beq     :+
        jmp     again
:       pass
.endproc

; Fills the table at AX with boxes.
.proc strew
        jsr     qp_table_wipe
again:  lda     #160 - BOX + 1
        jsr     random_below
        sta     values + qp_object::px + 1
        lda     #102 - BOX + 1
        jsr     random_below
        sta     values + qp_object::py + 1
        with    values, qp_object_make
        bcc     again
        rts
.endproc

; Eight steps of a 16-bit shift register, until they give a number below A.
.proc random_below
        sta     limit
        lda     seed
again:  ldx     #8
step:   asl     a
        rol     seed+1
        bcc     :+
        eor     #$2D
:       dex
        bne     step
        cmp     limit
        bcs     again
        sta     seed
        rts
.endproc

.proc keep_other
        jsr     qp_table_select
        ldx     #3
        .assert qp_object_y = qp_object_x + 2, lderror
:       lda     qp_object_x,x
        sta     other_x,x
        dex
        bpl     :-
        rts
.endproc

.macro unless_near mine, theirs, target
        sec
        lda     mine
        sbc     (theirs),y
        clc
        adc     #BOX - 1
        cmp     #2 * BOX - 1
        bcs     target
.endmacro

.proc try_all
        jsr     qp_table_count
        tay
box:    dey
        lda     (qp_object_x),y
        sta     values + qp_object::px + 1
        lda     (qp_object_y),y
        sta     values + qp_object::py + 1
        phy
        ldy     others
        dey
other:  unless_near values + qp_object::px + 1, other_x, apart
        unless_near values + qp_object::py + 1, other_y, apart
        dec     pairs
apart:  dey
        bpl     other
        ply
        bne     box
        lda     pairs
        fail_unless_equal "a search missed or invented a pair"
        rts
.endproc
