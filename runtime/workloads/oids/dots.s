; Stars, sparks and shots. The CPU plots these itself, in less time than it takes to start Suzy.

        .include "qp_objects.inc"
        .include "screen.inc"

        .export _dots_draw_stars, _dots_draw_sparks, _dots_draw_shots
        .import _screen_hidden

STARS = 16

row  = ptr1
pens = tmp1                     ; the pen in both halves
slot = tmp2

        .rodata
row_low:
    .repeat HEIGHT, line
        .byte   <(line * WIDTH / 2)
    .endrepeat
row_high:
    .repeat HEIGHT, line
        .byte   >(line * WIDTH / 2)
    .endrepeat

; The nearer stars are brighter and faster.
star_y:
    .repeat STARS, n
        .byte   TOP + 2 + (n * 7 .mod STARS) * (PLANET_TOP - TOP - 2) / STARS
    .endrepeat
star_speed:
    .repeat STARS / 4
        .byte   10, 14, 24, 44
    .endrepeat
star_pens:
    .repeat STARS / 4
        .byte   $22, $33, $33, $FF
    .endrepeat

spark_pens: .byte $FF, $AA, $99, $88    ; as it cools

        .data
star_x:
    .repeat STARS, n
        .byte   (n * n * 29 + n * 53) .mod WIDTH
    .endrepeat

        .bss
star_fraction: .res STARS

; Points `row` at line Y of the hidden buffer. The carry must be clear.
.macro find_row
        lda     _screen_hidden
        adc     row_low,y
        sta     row
        lda     _screen_hidden+1
        adc     row_high,y
        sta     row+1
.endmacro

; Goes to `hidden` unless object Y is live and `size` pixels of it are in view. Otherwise finds its
; row, and leaves its column in X.
.macro find_object size, hidden
        lda     (qp_object_flags),y
        bpl     hidden
        lda     (qp_object_x),y
        cmp     #WIDTH + 1 - size
        bcs     hidden
        tax
        lda     (qp_object_y),y
        cmp     #TOP
        bcc     hidden
        cmp     #HEIGHT + 1 - size
        bcs     hidden
        tay
        find_row
.endmacro

        .code

; Sets pixel A of the row to `pens`. Keeps X.
.proc plot
        lsr
        tay
        lda     pens
        eor     (row),y
        bcs     @odd
        and     #$F0
        eor     (row),y
        sta     (row),y
        rts
@odd:   and     #$0F
        eor     (row),y
        sta     (row),y
        rts
.endproc

; Also moves them.
.proc _dots_draw_stars
        ldx     #STARS - 1
@star:  ldy     star_y,x
        clc
        find_row
        lda     star_pens,x
        sta     pens
        lda     star_fraction,x
        adc     star_speed,x
        sta     star_fraction,x
        lda     star_x,x
        bcc     @plot
        bne     @left
        lda     #WIDTH
@left:  dec
        sta     star_x,x
@plot:  jsr     plot
        dex
        bpl     @star
        rts
.endproc

; void dots_draw_sparks(byte last): those in slots 0 to `last` of the selected table, a pixel each.
.proc _dots_draw_sparks
        sta     slot
@spark: ldy     slot
        lda     (qp_object_options),y
        and     #QP_OPTION_DRAW         ; a blast, which the library has drawn
        bne     @next
        find_object 1, @next
        ldy     slot
        lda     (qp_object_timer),y
        lsr
        lsr
        lsr
        and     #3
        tay
        lda     spark_pens,y
        sta     pens
        txa
        jsr     plot
@next:  dec     slot
        bpl     @spark
        rts
.endproc

; void dots_draw_shots(byte last): those in slots 1 to `last`, two pixels by two.
.proc _dots_draw_shots
        sta     slot
@shot:  ldy     slot
        find_object 2, @next
        txa
        lsr
        tay
        jsr     @pair
        tya
        clc
        adc     #WIDTH / 2
        tay
        txa
        lsr
        jsr     @pair
@next:  dec     slot
        bne     @shot
        rts

@pair:  bcs     @split
        lda     #$BB
        sta     (row),y
        rts
@split: lda     (row),y
        and     #$F0
        ora     #$0B
        sta     (row),y
        iny
        lda     (row),y
        and     #$0F
        ora     #$B0
        sta     (row),y
        dey
        rts
.endproc
