; Finding overlapping boxes, with all the state in the caller's qp_search, so that searches nest.
;
; Each object of the second table, the walker, meets every slot of the first, from the last down.
; Within one table it meets only those below it. Most are rejected by x alone.

        .include "objects.inc"

qp_this_search = qp_objects_record
qp_column      = qp_objects_table

        .assert COLLIDE_SLOTS <= 128 && QP_OPTION_COLLIDE = $80, error

        .zeropage
second_table: .res 2

        .bss
walker:        .res 1
stride:        .res 1
limit:         .res 1
walker_fields:                  ; as in the columns
walker_x:      .res 1
walker_y:      .res 1
walker_width:  .res 1
walker_height: .res 1

.macro unless_overlap place, size, walker_place, walker_size, target
        lda     (size),y
        dec     a
        tax
        clc
        adc     walker_size
        sta     limit
        txa
        adc     (place),y
        sec
        sbc     walker_place
        cmp     limit
        bcs     target
.endmacro

        .code

; Starts the qp_search at AX, and selects its first table. Fails with QP_INVALID unless both tables
; are claimed, have collision support and are in one world. Cycles: 160, and selecting. Stack: 6.
.proc qp_search_begin
        jsr     open
        bcs     refuse
        ldy     #qp_table::support
        lda     (second_table),y
        bpl     refuse
        eor     (qp_objects_selected),y
        and     #QP_TABLE_COLLIDE | WIDE_WORLD
        bne     refuse
        tay
        ldx     stride
        jsr     note_pair
        jmp     qp_heap_ok
refuse: jsr     finish
        jmp     qp_heap_invalid
.endproc

; Takes up the qp_search at AX. Carry set unless both tables are claimed.
.proc open
        sta     qp_this_search
        stx     qp_this_search+1
        ldy     #qp_search::first_table + 1
        lda     (qp_this_search),y
        tax
        lda     (qp_this_search)
        jsr     qp_table_select
        bcs     done
        ldy     #qp_search::second_table
        lda     (qp_this_search),y
        sta     second_table
        iny
        lda     (qp_this_search),y
        sta     second_table+1
        ldy     #qp_table::capacity
        lda     (second_table),y
        sta     stride
        ldy     #qp_table::data + 1
        lda     #0
        cmp     (second_table),y
done:   rts
.endproc

finish: ldx     #0
        ldy     #0
        sec

; Keeps X, Y and the carry.
.proc note_pair
        phy
        tya
        ldy     #qp_search::first
        sta     (qp_this_search),y
        txa
        iny
        sta     (qp_this_search),y
        ply
        rts
.endproc

; Reads the walker's box, and aims the loop at it. Carry set if it does not collide.
.proc load_walker
        ldy     #qp_table::data + 1
        lda     (second_table),y
        sta     qp_column+1
        lda     (second_table)
        sta     qp_column
        ldy     walker
        cpy     stride
        bcs     done
        .assert QP_COLUMN_OPTIONS = 0 && QP_COLUMN_HEIGHT = 4, error
        lda     (qp_column),y
        sec
        bpl     done
        ldx     #0
        clc
field:  lda     qp_column
        adc     stride
        sta     qp_column
        bcc     :+
        inc     qp_column+1
:       lda     (qp_column),y
        sta     walker_fields,x
        inx
        cpx     #QP_COLUMN_HEIGHT
        bcc     field
        ldy     #qp_table::widest
        lda     walker_x
        sbc     (qp_objects_selected),y
        inc     a
        sta     lowest+1
        lda     (qp_objects_selected),y
        dec     a
        clc
        adc     walker_width
        sta     span+1
done:   rts
.endproc

; Carry set if the tables are in a wide world, where slot Y is far from the walker. Keeps Y.
.proc test_distance
        phy
        ldy     #qp_table::support
        lda     (second_table),y
        and     #WIDE_WORLD
        clc
        beq     done
        ply
        phy
        lda     qp_objects_selected
        ldx     qp_objects_selected+1
        jsr     qp_objects_note_corner
        ldy     walker
        lda     second_table
        ldx     second_table+1
        jsr     qp_objects_test_corner
done:   ply
        rts
.endproc

        .data                   ; patches itself

; Returns the next pair of the qp_search at AX, whose first table it selects: Y = its slot in the
; first table, X = in the second. Carry set at the end. Cycles: see qprof-memory(3). Stack: 11.
qp_search_next:
        jsr     open
        bcs     ended
        ldy     #qp_search::second
        lda     (qp_this_search),y
        sta     walker
        dey
        lda     (qp_this_search),y
        beq     next_walker
        sta     limit
        jsr     load_walker
        bcs     next_walker
        ldy     limit
        cpy     qp_objects_capacity
        bcc     next_slot
        bra     from_last
ended:  jmp     finish

next_walker:
        dec     walker
        bmi     ended
        jsr     load_walker
        bcs     next_walker
        ldy     walker
        lda     second_table
        cmp     qp_objects_selected
        bne     from_last
        lda     second_table+1
        cmp     qp_objects_selected+1
        beq     next_slot
from_last:
        ldy     qp_objects_capacity
next_slot:
        sec
        dey
        bmi     next_walker
each:   lda     (qp_object_x),y
lowest: sbc     #0
span:   cmp     #0
        bcc     near
        dey
        bpl     each
        bra     next_walker

near:   unless_overlap qp_object_y, qp_object_height, walker_y, walker_height, next_slot
        lda     (qp_object_options),y
        bpl     next_slot
        unless_overlap qp_object_x, qp_object_width, walker_x, walker_width, next_slot
        jsr     test_distance
        bcs     next_slot
        ldx     walker
        jmp     note_pair
