; How much is free.

        .include "heap.inc"
        .export _qp_heap_space := qp_heap_space

qp_total = qp_heap_hole

        .code

; Returns AX = the bytes in holes and above the top. A plain block needs 4 more than its size, and
; any other 16. Holes behind a damaged block are left out. Cycles: 90 and 250 a block. Stack: 4.
.proc qp_heap_space
        sub16   qp_total, qp_heap_limit, qp_heap_top
        jsr     qp_heap_rewind
again:  beq     done
        jsr     qp_heap_load
        bcs     done
        bne     onward
        add16   qp_total, qp_total, qp_heap_next
        sub16   qp_total, qp_total, qp_heap_block
onward: jsr     qp_heap_advance
        bra     again
done:   lda     qp_total
        ldx     qp_total+1
        rts
.endproc
