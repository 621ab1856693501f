; The heap's layout and what its modules share. sim/analysis/heap.c reads the same layout.
;
; Blocks lie end to end from `start` to `top`; from there to `limit` is free. The guard word of a
; plain block is its owner's address, and is sound if that owner points back at the data. A block
; with a name or properties has a longer header and a constant guard. In both, the owner's address
; lies 4 bytes before the data, and a release overwrites its high byte with RELEASED.

        .include "qp_heap.inc"

.struct plain
        owner   .addr
        next    .addr
.endstruct

.struct long
        guard   .word
        next    .addr
        name    .byte 8
        owner   .addr
        flags   .byte
        align   .byte
.endstruct

; Both tags are addresses of hardware registers, where no owner can be.
LONG_GUARD = $FCA5
RELEASED   = $FD
RAM_END    = $FC00

        .assert long::flags - .sizeof(long) = QP_BLOCK_FLAGS, error
        .assert long::owner - .sizeof(long) = plain::owner - .sizeof(plain), error

        .globalzp qp_heap_top, qp_heap_limit
        .globalzp qp_heap_block         ; the header under inspection
        .globalzp qp_heap_next          ; from qp_heap_load: the header after it
        .globalzp qp_heap_holder        ; ... its owner's address
        .globalzp qp_heap_hole          ; the start of the free run that ends at qp_heap_block
        .globalzp qp_heap_place         ; where a header is going
        .global qp_heap_data, qp_heap_header, qp_heap_flags, qp_heap_align ; from qp_heap_load
        .global qp_heap_stop            ; the end of the block at qp_heap_place
        .global qp_heap_start, qp_heap_mode, qp_heap_cursor

        .global qp_heap_ok, qp_heap_fail, qp_heap_no_memory, qp_heap_invalid, qp_heap_not_found
        .global qp_heap_close
.global qp_heap_reset, qp_heap_rewind, qp_heap_advance, qp_heap_at_top, qp_heap_load
        .global qp_heap_mark_hole, qp_heap_give_back, qp_heap_align_place, qp_heap_link
        .global qp_heap_skip_free, qp_heap_reaches, qp_heap_carve, qp_heap_find
        .global qp_heap_find_header, qp_heap_find_align, qp_heap_allot
        .global qp_heap_locate, qp_heap_locate_owner, qp_heap_shift, qp_heap_move
        .global qp_heap_plan, qp_heap_keep, qp_heap_slide, qp_heap_finish
        .global qp_heap_compact, qp_heap_moved, qp_heap_released

; A feature that few games use lives in a module of its own, which writes a JMP or a JSR to itself
; over the code that it extends. So the games without it pay nothing. Clobbers A.
JMP_OPCODE = $4C
JSR_OPCODE = $20
.macro divert site, opcode, target
        lda     #opcode
        sta     site
        lda     #<target
        sta     site+1
        lda     #>target
        sta     site+2
.endmacro

; Word operations. All clobber A.
.macro copy16 to, from
        lda     from
        sta     to
        lda     from+1
        sta     to+1
.endmacro

.macro add16 to, left, right
        clc
        lda     left
        adc     right
        sta     to
        lda     left+1
        adc     right+1
        sta     to+1
.endmacro

.macro sub16 to, left, right
        sec
        lda     left
        sbc     right
        sta     to
        lda     left+1
        sbc     right+1
        sta     to+1
.endmacro

; Carry set if left >= right.
.macro compare16 left, right
        lda     left
        cmp     right
        lda     left+1
        sbc     right+1
.endmacro
