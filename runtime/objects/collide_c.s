; Collision searches for C.

        .include "objects.inc"
        .import popax
        .export _qp_collide_begin, _qp_collide_next, _qp_collide_first, _qp_collide_second

        .bss
_qp_collide_first:  .res 1
_qp_collide_second: .res 1

        .code

.proc _qp_collide_begin
        sta     qp_objects_table
        stx     qp_objects_table+1
        jsr     popax
        jmp     qp_collide_begin
.endproc

.proc _qp_collide_next
        jsr     qp_collide_next
        sty     _qp_collide_first
        stx     _qp_collide_second
        ldx     #0
        txa
        bcs     :+
        inc     a
:       rts
.endproc
