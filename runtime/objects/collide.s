; Finding overlapping boxes.
;
; The first table's objects are linked into one list for each strip of 8 pixels across. An object of
; the second then walks only the strips within reach, rejects most by their y alone, and tests the
; rest exactly. A list ends in $80 plus its strip's number, which leads on to the next strip, so
; a search can be resumed from two slots and a count. Within one table an object walks the rest of
; its own strip and those to the right, which meets each pair once.

        .include "objects.inc"

STRIPS     = 32
END        = $80
BRA_OPCODE = $80
BIT_OPCODE = $89

        .assert COLLIDE_SLOTS <= END && QP_OPTION_COLLIDE = $80, error
        .assert 2 * ((QP_SIZE_MAX + 6) / 8) < STRIPS, error, "a walk would meet itself"

        .zeropage
first:  .res 2                  ; the tables
second: .res 2
lowest: .res 1                  ; the least y that can touch the walker
strips: .res 1                  ; left to walk

        .bss
heads:  .res STRIPS + 1         ; the last repeats the first
first_capacity:  .res 1         ; 0 unless the code below points at the tables
second_capacity: .res 1

        .data                   ; patches itself

; Returns the next pair: Y = its slot in the first table, X = in the second. Carry set at the end.
; Cycles: see qprof-memory(3). Stack: 2.
qp_collide_next:
found:  ldy     #END
walker: ldx     #0
        cpy     #END
        bcs     next_walker
s_kept: lda     a:0,x
        bmi     miss
        sec
        bra     next_walker

finish: stz     walker+1
        lda     #END
        sta     found+1
        sec
        rts

near_x: txa
        tay
near:   ldx     walker+1
f_x:    lda     a:0,y
        sec
s_x:    sbc     a:0,x
s_w:    cmp     a:0,x
        bcc     f_y
        dec     a
        clc
f_w:    adc     a:0,y
        bcc     miss
f_y:    lda     a:0,y
        sec
s_y:    sbc     a:0,x
s_h:    cmp     a:0,x
        bcc     f_kept
        dec     a
        clc
f_h:    adc     a:0,y
        bcc     miss
f_kept: lda     a:0,y
        bpl     miss
        sty     found+1
        clc
        rts

; Carry stays set all through the walk.
miss:   sec
        bra     link_y
walk_y: lda     a:0,y
        sbc     lowest
span_y: cmp     #0
        bcc     near
link_y: ldx     a:0,y
        bmi     end_x
walk_x: lda     a:0,x
        sbc     lowest
span_x: cmp     #0
        bcc     near_x
link_x: ldy     a:0,x
        bpl     walk_y
end_y:  dec     strips
        beq     walked
        ldx     heads + 1 - END,y
        bpl     walk_x
end_x:  dec     strips
        beq     walked
        ldy     heads + 1 - END,x
        bpl     walk_y
        bra     end_y

walked: ldx     walker+1
next_walker:
        dex
        bmi     last
s_opts: lda     a:0,x
        bpl     next_walker
        stx     walker+1
s_top:  lda     a:0,x
above:  sbc     #0
        sta     lowest
count:  lda     #0
        sta     strips
        sec
own:    bra     link_x          ; BIT # between two tables
s_left: lda     a:0,x
before: sbc     #0
        lsr     a
        lsr     a
        lsr     a
        tax
        sec
        ldy     heads,x
        bpl     walk_y
        bra     end_y
last:   jmp     finish

; Links the first table's objects, from slot Y down.
skip:   lda     #END            ; harmless if the slot is filled during the search
b_end:  sta     a:0,y
        dey
        bmi     linked
link_all:
b_opts: lda     a:0,y
        bpl     skip
b_x:    lda     a:0,y
        lsr     a
        lsr     a
        lsr     a
        tax
        lda     heads,x
b_link: sta     a:0,y
        tya
        sta     heads,x
        dey
        bpl     link_all
linked: lda     heads
        sta     heads + STRIPS
        lda     #QP_OK
        tax
        clc
        rts

        .code

; Starts a search for the pairs between the tables at AX and qp_objects_table, which may be one.
; Fails with QP_INVALID unless both are claimed and have collision support. Stack: 6.
.proc qp_collide_begin
        ldy     first_capacity
        beq     other
        cmp     first
        bne     other
        cpx     first+1
        bne     other
        ldy     qp_objects_table
        cpy     second
        bne     other
        ldy     qp_objects_table+1
        cpy     second+1
        beq     bound
other:  jsr     choose
        bcc     bound
        rts

bound:  lda     #END
        sta     found+1
        lda     second_capacity
        sta     walker+1
        ldy     #qp_table::tallest
        lda     (first),y
        dec     a
        sta     above+1
        clc
        adc     (second),y
        sta     span_y+1
        sta     span_x+1
        ldy     #qp_table::widest
        lda     (first),y
        dec     a
        sta     before+1
        ldx     own
        cpx     #BRA_OPCODE
        clc
        bne     :+
        lda     #0
:       adc     (second),y
        adc     #6
        lsr     a
        lsr     a
        lsr     a
        inc     a
        sta     count+1

        ldx     #END
    .repeat ::STRIPS, i
        stx     heads + i
        inx
    .endrepeat
        ldy     first_capacity
        dey
        jmp     link_all
.endproc

.proc choose
        sta     first
        stx     first+1
        ldy     #BIT_OPCODE
        eor     qp_objects_table
        bne     :+
        cpx     qp_objects_table+1
        bne     :+
        ldy     #BRA_OPCODE
:       sty     own
        copy16  second, qp_objects_table
        lda     #<follow
        ldx     #>follow
        point   qp_objects_follow_hook
        ldy     #qp_table::support
        lda     (first),y
        and     (second),y
        bpl     forget
        ldy     #qp_table::capacity
        lda     (first),y
        sta     first_capacity
        lda     (second),y
        sta     second_capacity
        bra     bind
.endproc

forget: stz     first_capacity
        jsr     finish
        jmp     qp_heap_invalid

; A search survives a move of its tables, and ends if one is resized or released.
.proc follow
        lda     first_capacity
        beq     forget
        ldy     #qp_table::capacity
        cmp     (first),y
        bne     forget
        lda     second_capacity
        cmp     (second),y
        bne     forget
.endproc
        .assert * = bind, error

.proc bind
        .assert QP_COLUMN_OPTIONS = 0 && QP_COLUMN_X = 1 && QP_COLUMN_Y = 2, error
        .assert QP_COLUMN_WIDTH = 3 && QP_COLUMN_HEIGHT = 4, error
        ldy     #qp_table::data + 1
        lda     (second),y
        beq     forget
        lda     (first),y
        beq     forget
        tax
        lda     (first)
        clc
        point   link_y, link_x, b_end, b_link
        next_column first_capacity
        point   f_kept, b_opts
        next_column first_capacity
        point   f_x, b_x
        next_column first_capacity
        point   f_y, walk_y, walk_x
        next_column first_capacity
        point   f_w
        next_column first_capacity
        point   f_h

        lda     (second),y
        tax
        lda     (second)
        next_column second_capacity
        point   s_kept, s_opts
        next_column second_capacity
        point   s_x, s_left
        next_column second_capacity
        point   s_y, s_top
        next_column second_capacity
        point   s_w
        next_column second_capacity
        point   s_h
        rts
.endproc
