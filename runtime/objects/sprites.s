; Drawing, animation and sizes, from the game's sprites.
;
; From its first use until the pass returns to its caller, what is known of the last sprite is kept,
; and so is Suzy's lock.

        .include "objects.inc"
        .include "../suzy/private.inc"
        .export _qp_objects_set_sprites := qp_objects_set_sprites

SCREEN_WIDTH  = 160
SCREEN_HEIGHT = 102

slot    = qp_objects_slot
frames  = qp_objects_table
scratch = qp_objects_table

        .zeropage
sprite: .res 2

        .bss
pace:   .res 1
count:  .res 1
scale:  .res 1                  ; as set in the sprite; 0 if not known
locked: .res 1

; Makes the sprite of object Y the current one. Keeps X and Y.
.macro find_sprite
        .local  known
        lda     (qp_object_type),y
        cmp     qp_objects_sprite_type
        beq     known
        jsr     load_sprite
known:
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

        .data                   ; patches itself

load_sprite:
        sta     qp_objects_sprite_type
        sty     slot
        asl     a
        tay
list_low:
        lda     a:0,y
        sta     sprite
list_high:
        lda     a:1,y
        sta     sprite+1
        ldy     #qp_sprite::pace
        lda     (sprite),y
        sta     pace
        iny
        lda     (sprite),y
        sta     count
        iny
        lda     (sprite),y
        sta     frames
        iny
        lda     (sprite),y
        sta     frames+1
        stz     scale
        ldy     slot
        rts

        .code

.proc draw
        find_sprite
        sty     slot
        lda     locked
        beq     lock
ready:  lda     (qp_object_scale),y
        beq     done
        cmp     scale
        bne     rescale
sized:  lda     (qp_object_frame),y
        cmp     count
        bcc     :+
        lda     #0
:       asl     a
        tay
        lda     (frames),y
        tax
        iny
        lda     (frames),y
        ldy     #qp_sprite::image + 1
        sta     (sprite),y
        dey
        txa
        sta     (sprite),y
        iny
        put_position qp_objects_screen_x, ::SCREEN_WIDTH
        put_position qp_objects_screen_y, ::SCREEN_HEIGHT

        copy16  SCBNEXTL, sprite
        lda     #1
        sta     SPRGO
        stz     SDONEACK
sleep:  stz     CPUSLEEP
        lda     SPRSYS
        .assert SPRITES_BUSY = 1, error
        lsr     a
        bcs     sleep
        stz     SDONEACK
        ldy     slot
done:   clc
        rts

lock:   jsr     qp_suzy_claim
        ldy     slot
        bcs     refused
        inc     locked
        bra     ready
refused:
        rts

rescale:
        sta     scale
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
        ldy     slot
        jmp     sized
.endproc

.proc animate
        find_sprite
        lda     qp_objects_passes
        and     pace
        bne     done
        lda     (qp_object_frame),y
        inc     a
        cmp     count
        bcc     :+
        lda     #0
:       sta     (qp_object_frame),y
done:   rts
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
        lsr     locked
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

; Names the list at AX, which has the address of each type's qp_sprite. Cycles: 85. Stack: 2.
.proc qp_objects_set_sprites
        point   list_low
        inc     a
        bne     :+
        inx
:       point   list_high
        lda     #<draw
        ldx     #>draw
        point   qp_objects_draw
        lda     #<animate
        ldx     #>animate
        point   qp_objects_animate
        lda     #<measure
        ldx     #>measure
        point   qp_objects_measure
        lda     #<rest
        ldx     #>rest
        point   qp_objects_rest
        rts
.endproc
