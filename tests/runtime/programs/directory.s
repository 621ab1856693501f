; A cart with a directory of its own, as cc65 games have. File N holds 1500 bytes from N on, of a
; pattern that counts modulo 251.

        .include "qp_assets.inc"
        .import __STARTOFDIRECTORY__, __STARTUP_LOAD__, __BSS_LOAD__, __BANK0BLOCKSIZE__
        .forceimport qp_load, qp_load_at
        .export _main, __DEFDIR__: absolute = 1

FILES = 300

.macro entry position, flag, address, size
        .byte   <((position) / __BANK0BLOCKSIZE__)
        .word   (position) .mod __BANK0BLOCKSIZE__
        .byte   flag
        .word   address, size
.endmacro

program      = __STARTOFDIRECTORY__ + 8 * (FILES + 1)
program_size = __BSS_LOAD__ - __STARTUP_LOAD__

        .segment "DIRECTORY"
        entry   program, $88, __STARTUP_LOAD__, program_size
    .repeat FILES, n
        entry   program + program_size + n + 1, <n, $4000 + n + 1, 1500
    .endrepeat

        .segment "FILES"
    .repeat 2000, n
        .byte   n .mod 251
    .endrepeat

        .code
_main:  bra     _main
