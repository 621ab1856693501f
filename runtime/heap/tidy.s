; Compaction. qp_heap_hole trails qp_heap_block, and everything between them is free.

        .include "heap.inc"
        .export _qp_heap_tidy := qp_heap_tidy

        .code

; Moves every movable block as low as it can go, keeping their order. Stops at QP_DAMAGED.
; Cycles: 250, 340 for each block, and 10.8 a byte and up to 1,100 for each one moved. Stack: 10.
.proc qp_heap_tidy
        jsr     qp_heap_reset
        copy16  qp_heap_hole, qp_heap_start
        jsr     qp_heap_rewind
again:  clc
        beq     qp_heap_finish
        jsr     qp_heap_load
        bcs     qp_heap_finish
        beq     onward
        jsr     qp_heap_plan
        bcs     move
        jsr     qp_heap_keep
        bra     onward
move:   jsr     qp_heap_slide
onward: jsr     qp_heap_advance
        bra     again
.endproc

; Leaves the heap whole, and returns QP_OK, or status A if carry is set.
.proc qp_heap_finish
        bcs     :+
        lda     #QP_OK
:       pha
        jsr     qp_heap_give_back
        jsr     qp_heap_moved
        pla
        ldx     #0
        cmp     #1
        rts
.endproc

; Carry set if the loaded block can move down, to qp_heap_place.
.proc qp_heap_plan
        compare16 qp_heap_hole, qp_heap_block
        bcs     stay
        lda     qp_heap_flags
        .assert QP_BLOCK_FIXED = 1, error
        lsr     a
        bcs     stay
        lda     qp_heap_header
        ldx     qp_heap_align
        jsr     qp_heap_align_place
        sec
        lda     qp_heap_block
        sbc     qp_heap_place
        tax
        lda     qp_heap_block+1
        sbc     qp_heap_place+1
        bcc     stay
        bne     :+
        cpx     #.sizeof(plain) ; what it leaves behind must hold a free block
:       rts
stay:   clc
        rts
.endproc

; Passes the loaded block by.
.proc qp_heap_keep
        lda     qp_heap_block
        ldx     qp_heap_block+1
        jsr     qp_heap_mark_hole
        copy16  qp_heap_hole, qp_heap_next
        rts
.endproc

; Moves the loaded block as planned.
.proc qp_heap_slide
        lda     qp_heap_place
        ldx     qp_heap_place+1
        jsr     qp_heap_mark_hole
        jsr     qp_heap_shift
        copy16  qp_heap_hole, qp_heap_stop
        rts
.endproc
