; Finding overlapping boxes.
;
; The first table's objects are linked into one list for each strip of 8 pixels across. An object of
; the second, the walker, then goes through the strips within reach, rejects most that it meets by y
; alone, and tests the rest exactly. A list ends in END plus the number of the next strip.
; Within one table a walker takes the rest of its own strip and those to the right, which meets each
; pair once.
;
; Small boxes reach three strips, or two within one table. Each of these has its own copy of the
; loop, so that nothing has to be counted; wider boxes repeat the last copy.
;
; X is the walker, Y a slot of the first table or the end of a list, and carry is set between steps.

        .include "objects.inc"

STRIPS      = 32
END         = $80
NOWHERE     = END + STRIPS      ; a strip that is always empty, and leads to itself
SMALL_TABLE = 32                ; up to here, linking a slot in vain costs less than asking each
THREE_REACH = 15                ; what three strips must cover at most: both widths less one

        .assert COLLIDE_SLOTS <= END && QP_OPTION_COLLIDE = $80, error
        .assert 2 * ((QP_SIZE_MAX + 6) / 8) < STRIPS, error, "a walk would meet itself"

        .zeropage
first_table:     .res 2
second_table:    .res 2
first_capacity:  .res 1
second_capacity: .res 1
lowest_y:        .res 1         ; the least that can touch the walker
strip_heads:     .res STRIPS + 1

        .bss
is_bound:    .res 1             ; 0 unless the code below points at the tables
strips_left: .res 1
links:       .res COLLIDE_SLOTS

; Loads the operand that takes the branch at `branch` to `target`.
.macro lda_offset branch, target
        .assert target - (branch + 2) >= -128 && target - (branch + 2) < 128, error
        lda     #<(target - (branch + 2))
.endmacro

.macro redirect branch, target
        lda_offset branch, target
        sta     branch+1
.endmacro

; Walks a list from Y to its end.
.macro walk_strip top, span, link, near
top:    lda     a:0,y
        sbc     lowest_y
span:   cmp     #0
        bcc     near
link:   lda     links,y
        tay
        bpl     top
.endmacro

; Goes to the start of the list for the place in A, with carry set. Sets N if that is empty.
.macro first_in_strip
        lsr     a
        lsr     a
        lsr     a
        tay
        sec
        lda     a:strip_heads,y
        tay
.endmacro

; Goes from the end of a list to the start of the next. Sets N if that is empty.
.macro next_strip
        lda     a:.loword(strip_heads - ::END),y
        tay
.endmacro

; Goes to `miss` unless the boxes overlap along one axis. Carry is clear before, and after.
.macro unless_overlap f_place, s_place, f_size, s_size
        .local  after, overlap
f_place:
        lda     a:0,y
s_place:
        sbc     a:0,x
        bpl     after
        clc
f_size: adc     a:0,y
        bcc     miss
        clc
        bra     overlap
after:  inc     a
s_size: cmp     a:0,x
        bcs     miss
overlap:
.endmacro

; Puts slot Y at the head of its strip, and steps Y down.
.macro link_slot left
left:   lda     a:0,y
        lsr     a
        lsr     a
        lsr     a
        tax
        lda     strip_heads,x
        sty     strip_heads,x
        sta     links,y
        dey
.endmacro

        .data                   ; patches itself

wide:   dec     strips_left
        bmi     more
        next_strip
        bpl     top_3
        bra     wide
more:   lda     #0
        sta     strips_left
walkers:
        bra     two_tables      ; or one_table

; The reach starts so early in its strip that it ends a strip sooner.
one_less:
        first_in_strip
        bpl     top_2
        bra     end_2

two_tables:
        dex
        bmi     finish
s_opts: lda     a:0,x
        bpl     two_tables
s_top:  lda     a:0,x
above:  sbc     #0
        sta     lowest_y
        sec
s_left: lda     a:0,x
before: sbc     #0
        bit     #%110
        beq     one_less
        first_in_strip
        bmi     end_1
        walk_strip top_1, span_1, link_1, near_1
end_1:  next_strip
        bmi     end_2
        walk_strip top_2, span_2, link_2, near_2
end_2:  next_strip
        bmi     end_3
        walk_strip top_3, span_3, link_3, near_3
end_3:  bra     two_tables      ; or one_table, or wide

finish: redirect resume, finish
        sec
        rts

one_table:
        dex
        bmi     finish
own_top:
        lda     a:0,x
own_above:
        sbc     #0
        sta     lowest_y
        sec
        ldy     links,x
        bpl     top_2
        bra     end_2

; Returns the next pair: Y = its slot in the first table, X = in the second. Carry set at the end.
; Cycles: see qprof-memory(3). Stack: 2.
qp_collide_next:
found:  ldy     #0
walker: ldx     #0
miss:   sec
resume: bra     finish

near_1: lda_offset resume, link_1
        bra     near
near_2: lda_offset resume, link_2
        bra     near
near_3: lda_offset resume, link_3
near:   sta     resume+1
        unless_overlap f_x, s_x, f_w, s_w
        unless_overlap f_y, s_y, f_h, s_h
f_kept: lda     a:0,y
s_kept: and     a:0,x
        bpl     miss
pair:   sty     found+1
        stx     walker+1
        rts

; Links the first table's objects from slot Y down, and returns QP_OK.
unlinked:
        lda     #NOWHERE        ; harmless if the slot is filled during the search
        sta     links,y
        dey
        bmi     linked
link_if:
        lda     a:0,y
        bpl     unlinked
        link_slot b_x1
link_on:
        bpl     link_if         ; or link_rest
        bra     linked
link_rest:
        tya
        lsr     a
        bcc     b_x3
        link_slot b_x2
        link_slot b_x3
        bpl     b_x2
linked: lda     #QP_OK
        tax
        clc
        rts

        .code

; A search survives a move of its tables, and ends if one is resized or released.
.proc follow
        lda     is_bound
        beq     forget
        ldy     #qp_table::capacity
        lda     first_capacity
        cmp     (first_table),y
        bne     forget
        lda     second_capacity
        cmp     (second_table),y
        bne     forget
        jsr     bind
.endproc
bind_own:
        copy16  own_top+1, s_top+1
        rts

forget: stz     is_bound
        jsr     finish
        jmp     qp_heap_invalid

; Starts a search for the pairs between the tables at AX and qp_objects_table, which may be one.
; Fails with QP_INVALID unless both are claimed and have collision support. Stack: 4.
.proc qp_collide_begin
        ldy     is_bound
        beq     unbound
        cmp     first_table
        bne     other
        cpx     first_table+1
        bne     other
        ldy     qp_objects_table
        cpy     second_table
        bne     other
        ldy     qp_objects_table+1
        cpy     second_table+1
        bne     other
        clc
        bra     bound
unbound:
        ldy     #<follow
        sty     qp_objects_follow_hook+1
        ldy     #>follow
        sty     qp_objects_follow_hook+2
        inc     is_bound
other:  sta     first_table
        stx     first_table+1
        copy16  second_table, qp_objects_table
        ldy     #qp_table::support
        lda     (first_table),y
check:  and     (second_table),y
        bpl     forget
        ldy     #qp_table::capacity
        lda     (first_table),y
        sta     first_capacity
        lda     (second_table),y
        sta     second_capacity
        jsr     bind

bound:  ldx     #END
        stx     strip_heads + STRIPS - 1
    .repeat ::STRIPS - 1, i
        inx
        stx     strip_heads + i
    .endrepeat

        ldy     #qp_table::tallest
        lda     (first_table),y
        dec     a
        sta     above+1
        adc     (second_table),y
        sta     span_1+1
        sta     span_2+1
        sta     span_3+1
        .assert qp_table::widest = qp_table::tallest - 1, error
        dey
        lda     first_table
        eor     second_table
        beq     maybe_one
two:    lda_offset link_on, link_rest
        ldx     first_capacity
        cpx     #SMALL_TABLE + 1
        bcs     large
sized:  sta     link_on+1
        ldx     #<(two_tables - (end_3 + 2))
        lda     (first_table),y
        dec     a
        sta     before+1
        adc     (second_table),y
reach:  cmp     #THREE_REACH + 1
        bcs     far
aimed:  stx     end_3+1
        redirect resume, end_3
        lda     second_capacity
        sta     walker+1
        ldy     first_capacity
        dey
        jmp     link_if

large:  lda_offset link_on, link_if
        clc
        bra     sized

maybe_one:
        lda     first_table+1
        eor     second_table+1
        bne     two
        jsr     bind_own
        lda     #NOWHERE
        sta     strip_heads + NOWHERE - END
        lda     above+1
        sta     own_above+1
        redirect link_on, link_if
        ldx     #<(one_table - (end_3 + 2))
        lda     (first_table),y
        adc     #6
        bra     reach

far:    lsr     a
        lsr     a
        lsr     a
        dec     a
        sta     more+1
        stz     strips_left
        txa
        clc
        adc     #end_3 - walkers
        sta     walkers+1
        ldx     #<(wide - (end_3 + 2))
        bra     aimed
.endproc

; Points the code at both tables. Returns to its caller's caller if one is not claimed.
.proc bind
        .assert QP_COLUMN_OPTIONS = 0 && QP_COLUMN_X = 1 && QP_COLUMN_Y = 2, error
        .assert QP_COLUMN_WIDTH = 3 && QP_COLUMN_HEIGHT = 4, error
        ldy     #qp_table::data + 1
        lda     (first_table),y
        bne     :+
gone:   pla
        pla
        jmp     forget
:       tax
        lda     (first_table)
        clc
        point   f_kept, link_if
        next_column first_capacity
        point   f_x, b_x1, b_x2, b_x3
        next_column first_capacity
        point   f_y, top_1, top_2, top_3
        next_column first_capacity
        point   f_w
        next_column first_capacity
        point   f_h

        lda     (second_table),y
        beq     gone
        tax
        lda     (second_table)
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

; For wide_collide.s.
        .exportzp qp_collide_first_table = first_table, qp_collide_second_table = second_table
        .export qp_collide_check = qp_collide_begin::check, qp_collide_refuse = forget
        .export qp_collide_pair = pair, qp_collide_miss = miss, qp_collide_found = found
