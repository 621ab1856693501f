; What the save modules share. All of it is used under qp_cart_lock.
;
; Each half of an area is a copy: three cells of header, then the bytes. A save goes to the copy
; that is not the newest sound one. It blanks that copy's stamp first and writes it last.

        .include "qp_saves.inc"
        .include "../objects/objects.inc"

.enum                           ; cells of a copy
        STAMP                   ; a serial number and its complement
        LENGTH
        CHECK                   ; CRC-16 of the bytes, the length and the stamp
        PAYLOAD
.endenum
        .assert 2 * PAYLOAD = QP_SAVE_OVERHEAD, error

        .globalzp qp_save_record        ; the caller's qp_save
        .globalzp qp_save_pointer
        .global qp_save_length          ; word
        .global qp_save_begin, qp_save_put, qp_save_commit
        .global qp_restore_begin, qp_restore_get, qp_restore_copy
        .global qp_cart_take, qp_cart_close, qp_cart_invalid
        .global qp_save_point, qp_save_count_down

        .global qp_eeprom_chip, qp_eeprom_cell
        .global qp_eeprom_read, qp_eeprom_write
