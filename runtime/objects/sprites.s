; Drawing, animation and sizes, from the game's sprites.

        .include "objects.inc"
        .import qp_draw
        .export _qp_objects_set_sprites := qp_objects_set_sprites

SCREEN_WIDTH  = 160
SCREEN_HEIGHT = 102

slot    = qp_objects_slot
scratch = qp_objects_table

        .zeropage
sprite: .res 2

        .data                   ; patches itself

; Points `sprite` at that of object Y, and saves Y. Clobbers Y.
.macro find_sprite low, high
        sty     slot
        lda     (qp_object_type),y
        asl     a
        tay
low:    lda     a:0,y
        sta     sprite
high:   lda     a:1,y
        sta     sprite+1
.endmacro

; Stores a screen coordinate at offset Y + 1, as negative from `extent` on.
.macro put_position from, extent
        lda     from
        iny
        sta     (sprite),y
        cmp     #extent
        lda     #0
        bcc     :+
        dec     a
:       iny
        sta     (sprite),y
.endmacro

draw:   find_sprite draw_low, draw_high
        ldy     #qp_sprite::frames + 1
        lda     (sprite),y
        sta     scratch+1
        dey
        lda     (sprite),y
        sta     scratch
        ldy     slot
        lda     (qp_object_frame),y
        ldy     #qp_sprite::count
        cmp     (sprite),y
        bcc     :+
        lda     #0
:       asl     a
        tay
        lda     (scratch),y
        tax
        iny
        lda     (scratch),y
        ldy     #qp_sprite::image + 1
        sta     (sprite),y
        dey
        txa
        sta     (sprite),y
        iny
        put_position qp_objects_screen_x, SCREEN_WIDTH
        put_position qp_objects_screen_y, SCREEN_HEIGHT

        ldy     slot
        lda     (qp_object_scale),y
        .assert QP_SCALE_ONE = $100 >> 2, error
        asl     a
        tax
        lda     #0
        rol     a
        cpx     #$80
        rol     a
        ldy     #qp_sprite::vsize + 1
        sta     (sprite),y
        ldy     #qp_sprite::hsize + 1
        sta     (sprite),y
        txa
        asl     a
        dey
        sta     (sprite),y
        ldy     #qp_sprite::vsize
        sta     (sprite),y

        lda     sprite
        ldx     sprite+1
        jsr     qp_draw
        ldy     slot
        cmp     #QP_OK + 1
        rts

animate:
        find_sprite animate_low, animate_high
        ldy     #qp_sprite::pace
        lda     qp_objects_passes
        and     (sprite),y
        bne     @done
        ldy     slot
        lda     (qp_object_frame),y
        inc     a
        ldy     #qp_sprite::count
        cmp     (sprite),y
        bcc     :+
        lda     #0
:       ldy     slot
        sta     (qp_object_frame),y
@done:  ldy     slot
        rts

measure:
        find_sprite measure_low, measure_high
        ldy     #qp_sprite::height
        jsr     scaled
        pha
        ldy     #qp_sprite::width
        jsr     scaled
        plx
        rts

        .code

; Returns A = the sprite's field Y at the object's scale, rounded up, from 1 to 255; and Y = slot.
.proc scaled
        lda     (sprite),y
        sta     scratch
        ldy     slot
        lda     (qp_object_scale),y
        cmp     #QP_SCALE_ONE
        bne     multiply
        lda     scratch
        bra     at_least_one
multiply:
        sta     scratch+1
        lda     #QP_SCALE_ONE - 1
        ldx     #8
        lsr     scratch
bit_of: bcc     :+
        clc
        adc     scratch+1
:       ror     a
        ror     scratch
        dex
        bne     bit_of
        cmp     #QP_SCALE_ONE
        bcs     huge
        asl     scratch
        rol     a
        asl     scratch
        rol     a
at_least_one:
        bne     :+
        inc     a
:       rts
huge:   lda     #$FF
        rts
.endproc

; Names the list at AX, which has the address of each type's qp_sprite. Cycles: 105. Stack: 2.
.proc qp_objects_set_sprites
        point   draw_low, animate_low, measure_low
        inc     a
        bne     :+
        inx
:       point   draw_high, animate_high, measure_high
        lda     #<draw
        ldx     #>draw
        point   qp_objects_draw
        lda     #<animate
        ldx     #>animate
        point   qp_objects_animate
        lda     #<measure
        ldx     #>measure
        point   qp_objects_measure
        rts
.endproc
