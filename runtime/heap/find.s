; First fit.

        .include "heap.inc"

        .bss
qp_heap_find_header: .res 1
qp_heap_find_align:  .res 1

        .code

; Moves qp_heap_block on to the top or to a live block, which it loads. Fails with QP_DAMAGED.
.proc qp_heap_skip_free
        jsr     qp_heap_at_top
again:  clc
        beq     done
        jsr     qp_heap_load
        bcs     done
        bne     done
        jsr     qp_heap_advance
        bra     again
done:   rts
.endproc

; Carry set if the free run that ends at qp_heap_block reaches qp_heap_stop.
.proc qp_heap_reaches
        ldx     #qp_heap_block
        jsr     qp_heap_at_top
        bne     :+
        ldx     #qp_heap_limit
:       lda     0,x
        cmp     qp_heap_stop
        lda     1,x
        sbc     qp_heap_stop+1
        rts
.endproc

; As qp_heap_find, for a header of A bytes and alignment mask X, compacting if the mode allows.
.proc qp_heap_allot
        sta     qp_heap_find_header
        stx     qp_heap_find_align
        jsr     qp_heap_find
        bcc     done
        ldy     qp_heap_mode
        beq     done
        jsr     qp_heap_compact
        bcc     qp_heap_find
done:   rts
.endproc

; Takes room for qp_heap_size bytes, from qp_heap_place to qp_heap_stop, and links it in.
; The caller writes its guard. Fails with QP_NO_MEMORY or QP_DAMAGED.
.proc qp_heap_find
        jsr     qp_heap_rewind
run:    copy16  qp_heap_hole, qp_heap_block
        jsr     qp_heap_skip_free
        bcs     qp_heap_allot::done
        jsr     qp_heap_at_top
        beq     try
        compare16 qp_heap_hole, qp_heap_block
        bcs     onward
try:    lda     qp_heap_find_header
        ldx     qp_heap_find_align
        jsr     qp_heap_align_place
        lda     qp_heap_place
        clc
        adc     qp_heap_find_header
        bcc     :+
        iny
        clc
:       adc     qp_heap_size
        sta     qp_heap_stop
        tya
        adc     qp_heap_size+1
        sta     qp_heap_stop+1
        bcs     full
        jsr     qp_heap_reaches
        bcs     fits
        jsr     qp_heap_at_top
        beq     full
onward: jsr     qp_heap_advance
        bra     run
full:   jmp     qp_heap_no_memory

fits:   compare16 qp_heap_hole, qp_heap_cursor
        bcs     :+
        copy16  qp_heap_cursor, qp_heap_hole
:       lda     qp_heap_place
        ldx     qp_heap_place+1
        jsr     qp_heap_mark_hole
.endproc
        .assert * = qp_heap_carve, error

; Ends the block at qp_heap_place at qp_heap_stop, and frees the rest up to qp_heap_block.
; A rest too small to be a free block stays with the block.
.proc qp_heap_carve
        jsr     qp_heap_at_top
        beq     split
        sub16   qp_heap_hole, qp_heap_block, qp_heap_stop
        bne     split
        lda     qp_heap_hole
        cmp     #.sizeof(plain)
        bcs     split
        copy16  qp_heap_stop, qp_heap_block
split:  copy16  qp_heap_hole, qp_heap_stop
        jsr     qp_heap_give_back
        jsr     qp_heap_link
        jmp     qp_heap_ok
.endproc
