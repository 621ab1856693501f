; Reading the second bank of a cart of 1 MiB, whose directory imports qp_second_bank.
;
; The top bit of an entry's offset says that it lies there. The banks share the block number and the
; counter, so only the reads of data differ, and each seek points those at the load's bank.

        .include "assets.inc"
        .import qp_cart_check, qp_cart_go, qp_cart_find, qp_cart_transfer, qp_cart_seek
        .import qp_cart_offset, qp_cart_mode
        .export qp_second_bank
        .constructor qp_second_bank

IN_SECOND_BANK = $80            ; in the high byte of an offset
BANK           = $01            ; in qp_cart_mode

        .assert RCART1 = RCART0 | BANK, error

.macro point_reads name, count
    .repeat count, i
        .import .ident(.sprintf("qp_%s_read_%d", name, i))
        sta     .ident(.sprintf("qp_%s_read_%d", name, i)) + 1
    .endrepeat
.endmacro

        .segment "ONCE"

.proc qp_second_bank
        divert  qp_cart_check, JSR_OPCODE, offset_in_block
        divert  qp_cart_go, JSR_OPCODE, transfer
        divert  qp_cart_find, JSR_OPCODE, seek
        rts
.endproc

        .code

; Returns A = the high byte of the open entry's offset.
.proc offset_in_block
        lda     qp_cart_entry + entry::offset + 1
        and     #<~IN_SECOND_BANK
        rts
.endproc

; Moves the bank to the mode, which a load keeps while it gives way.
.proc transfer
        .assert IN_SECOND_BANK = $80 && BANK = 1, error
        asl     qp_cart_offset+1
        bcc     :+
        inc     qp_cart_mode
:       lsr     qp_cart_offset+1
        jmp     qp_cart_transfer
.endproc

; Cycles: 140 more than without.
.proc seek
        lda     qp_cart_mode
        and     #BANK
        ora     #<RCART0
        point_reads "plain", ::PLAIN_READS
        point_reads "packed", ::PACKED_READS
        jmp     qp_cart_seek
.endproc
