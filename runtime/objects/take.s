; Making an object with no values.

        .include "objects.inc"
        .export _qp_object_take

        .rodata
blank:  .res    qp_object::width, 0
        .byte   1, 1
        .res    .sizeof(qp_object) - qp_object::height - 1, 0

        .code

_qp_object_take:
        jsr     qp_object_take
        tya
        rts

; As qp_object_make, for an object of one pixel at 0, 0 that does nothing.
qp_object_take:
        lda     #<blank
        ldx     #>blank
        jmp     qp_object_make
