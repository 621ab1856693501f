; Saving to the cart's EEPROM. qprof-assets(3) is the reference.
;
; Routines take AX = a qp_save, and return with carry clear, or with carry set and a status in A.
; They clobber A, X and Y. Any thread may call them, but no interrupt handler.

.ifndef QP_SAVES_INC
QP_SAVES_INC = 1

        .include "qp_objects.inc"
        .include "qp_suzy.inc"

; Chips, wired for 16-bit cells. Each value is the chip's size in units of 128 bytes.
QP_93C46 = 1
QP_93C56 = 2
QP_93C66 = 4
QP_93C76 = 8
QP_93C86 = 16

QP_SAVE_OVERHEAD = 6            ; an area of N bytes holds a save of N / 2 less this

.struct qp_save
        chip  .byte
        start .word             ; of its area in the EEPROM; even
        bytes .word             ; of that area; a multiple of 4
        data  .addr             ; or a qp_table
        size  .word
.endstruct

; Defines a qp_save, in a writable segment.
.macro qp_define_save chip, start, bytes, data, size
        .byte   chip
        .word   start, bytes, data, size
.endmacro

        .global qp_save_data            ; writes `size` bytes from `data`
        .global qp_restore_data         ; reads at most `size` bytes to `data`, and sets `size`
        .global qp_restore_block        ; reads to a new heap block, owned by `data`
        .global qp_save_table           ; writes the objects of `data` that have QP_OPTION_SAVE
        .global qp_restore_table        ; adds the saved objects to `data`

.endif
