; Drawing, animation and sizes, from the game's sprites.
;
; From its first use until the pass returns to its caller, what is known of the last sprite is kept,
; and so is Suzy's lock.

        .include "objects.inc"
        .include "../suzy/private.inc"
        .export _qp_objects_set_sprites := qp_objects_set_sprites

qp_kept_slot = qp_objects_slot
qp_frames    = qp_objects_table
qp_scratch   = qp_objects_table

        .zeropage
sprite: .res 2

        .bss
frame_count: .res 1
known_scale: .res 1             ; as set in the sprite, with Suzy's lock held; else 0
suzy_locked: .res 1

; Stores a screen coordinate in the sprite, as negative from `extent` on.
.macro put_position from, extent, field, low, high
        lda     from
low:    sta     a:field,x
        cmp     #extent
        lda     #0
        bcc     high
        dec     a
high:   sta     a:field + 1,x
.endmacro

        .data                   ; patches itself

; Makes the sprite of type A the current one. Keeps X and Y.
load_sprite:
        sta     qp_objects_sprite_type
        sta     qp_objects_still_type
        sty     qp_kept_slot
        asl     a
        tay
list_low:
        lda     a:0,y
        sta     sprite
list_high:
        lda     a:1,y
        sta     sprite+1
        sta     image_low+2
        sta     image_high+2
        sta     hpos_low+2
        sta     hpos_high+2
        sta     vpos_low+2
        sta     vpos_high+2
        ldy     #qp_table::passes
        lda     (qp_objects_selected),y
        ldy     #qp_sprite::pace
        and     (sprite),y
        bne     :+
        lda     #NO_SPRITE
        sta     qp_objects_still_type
:       iny
        lda     (sprite),y
        sta     frame_count
        iny
        lda     (sprite),y
        sta     qp_frames
        iny
        lda     (sprite),y
        sta     qp_frames+1
        stz     known_scale
        ldy     qp_kept_slot
        rts

other_sprite:
        jsr     load_sprite
        bra     scale_sprite
first_frame:
        lda     #0
        bra     put_image

; The stores into the sprite hold its page, and X the rest of its address.
draw_object:
        sty     qp_kept_slot
        lda     (qp_object_type),y
        cmp     qp_objects_sprite_type
        bne     other_sprite
scale_sprite:
        lda     (qp_object_scale),y
        beq     object_drawn
        cmp     known_scale
        bne     rescale
sized:  lda     (qp_object_frame),y
        cmp     frame_count
        bcs     first_frame
put_image:
        asl     a
        tay
        ldx     sprite
        lda     (qp_frames),y
image_low:
        sta     a:qp_sprite::image,x
        iny
        lda     (qp_frames),y
image_high:
        sta     a:qp_sprite::image + 1,x
        put_position qp_objects_screen_x, SCREEN_WIDTH, qp_sprite::hpos, hpos_low, hpos_high
        put_position qp_objects_screen_y, SCREEN_HEIGHT, qp_sprite::vpos, vpos_low, vpos_high
        stx     SCBNEXTL
        lda     sprite+1
        sta     SCBNEXTH
        run_sprites
        ldy     qp_kept_slot
object_drawn:
        clc
        rts

rescale:
        ldx     suzy_locked
        bne     :+
        jsr     qp_suzy_claim
        bcc     claimed
        ldy     qp_kept_slot
        rts
claimed:
        inc     suzy_locked
:       sta     known_scale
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
        ldy     qp_kept_slot
        jmp     sized

        .code

.proc animate
        cmp     qp_objects_sprite_type
        bne     other
step:   lda     (qp_object_frame),y
        inc     a
        cmp     frame_count
        bcc     :+
        lda     #0
:       sta     (qp_object_frame),y
        rts
other:  jsr     load_sprite
        bit     qp_objects_still_type
        bmi     step
        rts
.endproc

.proc measure
        lda     (qp_object_type),y
        jsr     load_sprite
        ldy     #qp_sprite::height
        jsr     scaled
        pha
        ldy     #qp_sprite::width
        jsr     scaled
        plx
.endproc
        .assert * = rest, error

; Forgets the sprite and lets Suzy go. Keeps A, X and Y.
.proc rest
        pha
        lda     #NO_SPRITE
        sta     qp_objects_sprite_type
        sta     qp_objects_still_type
        lsr     suzy_locked
        bcc     done
        phx
        phy
        jsr     qp_suzy_release
        ply
        plx
done:   pla
        rts
.endproc

; Returns A = the sprite's field Y at the object's scale, rounded up, from 1 to 255; and Y = slot.
.proc scaled
        lda     (sprite),y
        sta     qp_scratch
        ldy     qp_kept_slot
        lda     (qp_object_scale),y
        cmp     #QP_SCALE_ONE
        bne     multiply
        lda     qp_scratch
        bra     at_least_one
multiply:
        sta     qp_scratch+1
        lda     #QP_SCALE_ONE - 1
        ldx     #8
        lsr     qp_scratch
bit_of: bcc     :+
        clc
        adc     qp_scratch+1
:       ror     a
        ror     qp_scratch
        dex
        bne     bit_of
        cmp     #QP_SCALE_ONE
        bcs     huge
        asl     qp_scratch
        rol     a
        asl     qp_scratch
        rol     a
at_least_one:
        bne     :+
        inc     a
:       rts
huge:   lda     #$FF
        rts
.endproc

; What replaces the vectors in select.s, which lie in this order.
.proc hooks
        jmp     draw_object
        jmp     animate
        jmp     measure
        jmp     rest
.endproc
        .assert qp_objects_rest = qp_objects_draw + .sizeof(hooks) - 3, lderror

; Names the list at AX, which has the address of each type's qp_sprite. Cycles: 210. Stack: 2.
.proc qp_objects_set_sprites
        point   list_low
        inc     a
        bne     :+
        inx
:       point   list_high
        ldx     #.sizeof(hooks) - 1
:       lda     hooks,x
        sta     qp_objects_draw,x
        dex
        bpl     :-
        rts
.endproc
