; A background thread for slow errands, which come as messages. In assembly it needs no copy of
; cc65's zero page, which leaves 1 KiB more for tiles.

        .include "asset_ids.inc"
        .include "qp_assets.inc"
        .include "qp_saves.inc"
        .include "../verdict.inc"

        .import _best_score
        .export _clerk_start, _clerk_check, _clerk_save, _clerk_checked

SAVE      = 0                           ; any other message is a set's id
SET_BYTES = ASSET_MEADOWS_FRAMES * (2 + 1 + ASSET_MEADOWS_HEIGHT * (ASSET_MEADOWS_WIDTH / 2 + 2))

.macro call_with routine, object
        lda     #<(object)
        ldx     #>(object)
        jsr     routine
.endmacro

.macro copy_word to, from
        lda     from
        sta     to
        lda     from + 1
        sta     to + 1
.endmacro

        .bss
_clerk_checked: .res 1
set:    .res    1
record: .res    2                       ; a copy that holds still during a save

        .data
save:   qp_define_save QP_93C46, 0, 16, record, .sizeof(record)
errands:
        qp_messages 4

        .rodata
thread: qp_thread 4, clerk, QP_BACKGROUND, 56
checksums:
        .word   ASSET_MEADOWS_CHECKSUM, ASSET_DUNES_CHECKSUM, ASSET_GLACIER_CHECKSUM
        .word   ASSET_JUNGLE_CHECKSUM, ASSET_EMBERS_CHECKSUM, ASSET_AUTUMN_CHECKSUM
        .word   ASSET_HARBOUR_CHECKSUM, ASSET_CRYSTAL_CHECKSUM

        .code

.proc clerk
        call_with qp_receive, errands
        txa
        .assert SAVE = 0, error
        beq     keep
        jsr     check_set
        bra     clerk

keep:   jsr     qp_critical_enter
        copy_word record, _best_score
        jsr     qp_critical_leave
        call_with qp_save_data, save    ; with no EEPROM the record lasts until power-off
        bra     clerk
.endproc

; A = the set's id.
.proc check_set
        sta     set
        jsr     qp_asset_wait
        pha
        lda     #0
        rol     a
        fail_unless_equal "a set of tiles did not load"
        lda     #<SET_BYTES
        sta     qp_checksum_size
        lda     #>SET_BYTES
        sta     qp_checksum_size + 1
        lda     set
        sec
        sbc     #ASSET_MEADOWS
        asl     a
        ply
        pha
        tya
        jsr     qp_checksum
        ply
        cmp     checksums,y
        bne     :+
        txa
        cmp     checksums + 1,y
:       fail_unless_equal "a tile is wrong"
        lda     set
        sta     _clerk_checked
        rts
.endproc

_clerk_save:
        lda     #SAVE
.proc _clerk_check
        ldx     #0
        qp_send errands
        rts
.endproc

        .segment "SETUP"

.proc _clerk_start
        call_with qp_restore_data, save
        bcs     :+
        copy_word _best_score, record
:       call_with qp_thread_start, thread
        fail_unless_equal "no clerk"
        rts
.endproc
