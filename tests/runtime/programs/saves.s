; Every routine that saves. The main loop makes a call in its own time, so that a test can watch.

        .include "qp_saves.inc"
        .forceimport qp_save_data, qp_restore_data, qp_restore_block, qp_save_table
        .forceimport qp_restore_table, qp_table_claim, qp_object_make, qp_object_read
        .forceimport qp_table_count, qp_heap_init
        .export _main

        .data
save:   qp_define_save QP_93C46, 0, 128, 0, 0
rocks:  qp_define_table "rocks", 6, 2, 0
again:  qp_define_table "rocks", 4, 2, QP_TABLE_COLLIDE
wider:  qp_define_table "rocks", 6, 3, 0
ships:  qp_define_table "ships", 6, 2, 0

        .bss
routine: .res 2
values:  .tag qp_object

        .code
_main:  lda     routine+1
        beq     _main
        lda     #<save
        ldx     #>save
        jsr     call
        stz     routine+1
        bra     _main
call:   jmp     (routine)
