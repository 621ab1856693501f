; Releasing a table.

        .include "objects.inc"
        .export _qp_table_release := qp_table_release

; Gives the block of the table at AX back. Fails with QP_NOT_FOUND. Cycles: 700. Stack: 8.
.proc qp_table_release
        .assert qp_table::data = 0, error
        sta     qp_heap_owner
        stx     qp_heap_owner+1
        jsr     qp_heap_release
        pha
        jsr     qp_objects_follow
        pla
        ldx     #0
        cmp     #1
        rts
.endproc
