; Updates 128 objects, each with its own velocity and a timer with its own decrement.

        .include "qp_objects.inc"
        .include "../verdict.inc"
        .export _main

OBJECTS    = 128
PASSES     = 32
AREA_BYTES = $1000

        .data
table:  qp_define_table "movers", OBJECTS, 0, 0

        .bss
values: .tag qp_object
state:  .tag qp_pass
left:   .res 1
area:   .res AREA_BYTES

        .code

; Object n has a velocity of 8n, -8n in 256ths of a pixel, and a decrement of 1 to 4.
.proc _main
        sei
        qp_heap_for 0, AREA_BYTES
        lda     #<area
        ldx     #>area
        jsr     qp_heap_init
        lda     #<table
        ldx     #>table
        jsr     qp_table_claim
        lda     #0
        rol     a
        fail_unless_equal "no room for the table"

        lda     #QP_OBJECT_MOVE
        sta     values + qp_object::flags
        lda     #255
        sta     values + qp_object::timer
        ldy     #0
make:   tya
        and     #3
        inc     a
        sta     values + qp_object::decrement
        lda     #<values
        ldx     #>values
        jsr     qp_object_make
        jsr     speed_up
        iny
        cpy     #OBJECTS
        bne     make

        lda     #PASSES
        sta     left
again:  lda     #<table
        sta     qp_objects_table
        lda     #>table
        sta     qp_objects_table+1
        lda     #<state
        ldx     #>state
        ldy     #QP_PASS_NO_DRAW
        jsr     qp_pass_begin
        lda     #<state
        ldx     #>state
        jsr     qp_pass_next
        tax
        fail_unless_equal "an object asked for attention"
        dec     left
        bne     again

        ldy     #OBJECTS - 1
:       jsr     verify
        dey
        bpl     :-
        pass
.endproc

.proc speed_up
        clc
        lda     values + qp_object::vx
        adc     #256 / PASSES
        sta     values + qp_object::vx
        bcc     :+
        inc     values + qp_object::vx + 1
:       sec
        lda     #0
        sbc     values + qp_object::vx
        sta     values + qp_object::vy
        lda     #0
        sbc     values + qp_object::vx + 1
        sta     values + qp_object::vy + 1
        rts
.endproc

; Object Y has come to Y, -Y, and its timer, which is kept negated, has lost 32 decrements.
.proc verify
        tya
        eor     (qp_object_x),y
        ora     (qp_object_x_fraction),y
        ora     (qp_object_y_fraction),y
        fail_unless_equal "wrong x or fraction"
        tya
        clc
        adc     (qp_object_y),y
        fail_unless_equal "wrong y"
        lda     (qp_object_decrement),y
    .repeat 5
        asl     a
    .endrepeat
        inc     a
        cmp     (qp_object_timer),y
        fail_unless_equal "wrong timer"
        rts
.endproc
