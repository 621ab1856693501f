; qp_pass_begin() for C.

        .include "objects.inc"
        .import popax
        .export _qp_pass_begin

        .code

.proc _qp_pass_begin
        pha
        jsr     popax
        sta     qp_objects_table
        stx     qp_objects_table+1
        jsr     popax
        ply
        jmp     qp_pass_begin
.endproc
