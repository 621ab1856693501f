; The heap's state, its set-up, and the reading of one header.

        .include "heap.inc"
        .include "qp_marks.inc"
        .import popax
        .export _qp_heap_init
        .constructor qp_heap_close

        .zeropage
qp_heap_top:    .res 2
qp_heap_limit:  .res 2          ; a header short of the area's end: a claim writes before it checks
qp_heap_owner:  .res 2
qp_heap_size:   .res 2
qp_heap_block:  .res 2
qp_heap_next:   .res 2
qp_heap_holder: .res 2
qp_heap_hole:   .res 2
qp_heap_place:  .res 2

        .bss
qp_heap_data:   .res 2
qp_heap_header: .res 1
qp_heap_flags:  .res 1
qp_heap_align:  .res 1
qp_heap_stop:   .res 2
qp_heap_cursor: .res 2          ; where qp_heap_tidy_step goes on
nowhere:        .res .sizeof(plain)

        .data
descriptor:
qp_heap_start:  .addr 0
qp_heap_mode:   .byte QP_HEAP_STATIC
                .addr qp_heap_top

; Vectors, so that tidying and object tables are linked only by games that use them.
qp_heap_compact:
        jmp     qp_heap_ok
qp_heap_moved:
        jmp     qp_heap_ok

        qp_marks
        qp_mark QP_MARK_HEAP, descriptor
        qp_marks_end

        .code

_qp_heap_init:
        sta     qp_heap_size
        stx     qp_heap_size+1
        jsr     popax

; Sets the heap up, empty, over qp_heap_size bytes at AX.
; QP_INVALID for under 8 bytes or an area outside $0200-$FBFF; QP_BUSY until qp_heap_done.
; Cycles: 150. Stack: 2.
.proc qp_heap_init
        ldy     qp_heap_limit+1
        cpy     qp_heap_start+1
        bne     busy
        ldy     qp_heap_limit
        cpy     qp_heap_start
        bne     busy
        cpx     #2
        bcc     qp_heap_invalid
        sta     qp_heap_block
        stx     qp_heap_block+1
        sec
        lda     qp_heap_size
        sbc     #.sizeof(plain)
        tay
        lda     qp_heap_size+1
        sbc     #0
        bcc     qp_heap_invalid
        tax
        bne     :+
        cpy     #.sizeof(plain)
        bcc     qp_heap_invalid
:       clc
        tya
        adc     qp_heap_block
        tay
        txa
        adc     qp_heap_block+1
        bcs     qp_heap_invalid
        tax
        cpy     #<(RAM_END - .sizeof(plain) + 1)
        sbc     #>(RAM_END - .sizeof(plain) + 1)
        bcs     qp_heap_invalid
        bra     open
busy:   lda     #QP_BUSY
        bra     qp_heap_fail
.endproc

; Without an area the heap is an empty one, in which every claim fails.
qp_heap_close:
        ldy     #<nowhere
        ldx     #>nowhere
        sty     qp_heap_block
        stx     qp_heap_block+1
open:   sty     qp_heap_limit
        stx     qp_heap_limit+1
    .repeat 2, i
        lda     qp_heap_block + i
        sta     qp_heap_top + i
        sta     qp_heap_start + i
    .endrepeat

; Starts the next round of qp_heap_tidy_step afresh.
qp_heap_reset:
        copy16  qp_heap_cursor, qp_heap_start

; Ways to return, which serve C as well.
qp_heap_ok:
        lda     #QP_OK
        tax
        clc
        rts
qp_heap_invalid:
        lda     #QP_INVALID
        bra     qp_heap_fail
qp_heap_not_found:
        lda     #QP_NOT_FOUND
        bra     qp_heap_fail
qp_heap_no_memory:
        lda     #QP_NO_MEMORY
qp_heap_fail:
        ldx     #0
        sec
        rts

; Go to the first block, or to the one after that loaded. Z is then as for qp_heap_at_top.
qp_heap_rewind:
        copy16  qp_heap_next, qp_heap_start
qp_heap_advance:
        copy16  qp_heap_block, qp_heap_next

; Z set if there is no block at qp_heap_block.
.proc qp_heap_at_top
        lda     qp_heap_block
        cmp     qp_heap_top
        bne     :+
        lda     qp_heap_block+1
        cmp     qp_heap_top+1
:       rts
.endproc

; Reads and checks the header at qp_heap_block. Fails with QP_DAMAGED; else Z set means free.
.proc qp_heap_load
        stz     qp_heap_flags
        stz     qp_heap_align
        ldy     #plain::next + 1
        lda     (qp_heap_block),y
        sta     qp_heap_next+1
        dey
        lda     (qp_heap_block),y
        sta     qp_heap_next
        dey
        ldx     #.sizeof(plain)
        lda     (qp_heap_block),y
        cmp     #>LONG_GUARD
        bne     owner
        lda     (qp_heap_block)
        cmp     #<LONG_GUARD
        bne     damaged
        ldx     #.sizeof(long)
        ldy     #long::align
        lda     (qp_heap_block),y
        sta     qp_heap_align
        dey
        lda     (qp_heap_block),y
        sta     qp_heap_flags
        dey
        lda     (qp_heap_block),y
owner:  sta     qp_heap_holder+1
        dey
        lda     (qp_heap_block),y
        sta     qp_heap_holder

        stx     qp_heap_header
        txa
        clc
        adc     qp_heap_block
        sta     qp_heap_data
        lda     qp_heap_block+1
        adc     #0
        sta     qp_heap_data+1
        compare16 qp_heap_next, qp_heap_data
        bcc     damaged
        compare16 qp_heap_top, qp_heap_next
        bcc     damaged

        lda     qp_heap_holder+1
        cmp     #RELEASED
        beq     sound
        cmp     #>RAM_END
        bcs     damaged
        ora     qp_heap_holder
        beq     zero
owned:  lda     (qp_heap_holder)
        cmp     qp_heap_data
        bne     damaged
        ldy     #1
        lda     (qp_heap_holder),y
        cmp     qp_heap_data+1
        bne     damaged
live:   txa
sound:  clc
        rts

zero:   cpx     #.sizeof(long)
        bne     owned           ; a plain block always has an owner, which may be at $0000
        lda     #QP_BLOCK_FIXED
        tsb     qp_heap_flags
        bra     live
damaged:
        lda     #QP_DAMAGED
        jmp     qp_heap_fail
.endproc
