; From a pointer to its block.

        .include "heap.inc"

qp_wanted = qp_heap_hole

        .code

; As qp_heap_locate, for the owner at qp_heap_owner, which must be the block's own if it has one.
.proc qp_heap_locate_owner
        ldy     #1
        lda     (qp_heap_owner),y
        tax
        lda     (qp_heap_owner)
        jsr     qp_heap_locate
        bcs     done
        lda     qp_heap_header
        eor     #.sizeof(long)
        ora     qp_heap_holder
        ora     qp_heap_holder+1
        beq     done
        lda     qp_heap_holder
        cmp     qp_heap_owner
        bne     missing
        lda     qp_heap_holder+1
        cmp     qp_heap_owner+1
        bne     missing
        clc
done:   rts
.endproc

; Loads the live block whose data is at AX. Fails with QP_NOT_FOUND or QP_DAMAGED.
; It follows links alone, so it also passes a block that has no guard yet.
.proc qp_heap_locate
        sta     qp_wanted
        stx     qp_wanted+1
        jsr     qp_heap_rewind
again:  beq     missing
        ldy     #plain::next
        lda     (qp_heap_block),y
        sta     qp_heap_next
        cmp     qp_wanted
        iny
        lda     (qp_heap_block),y
        sta     qp_heap_next+1
        sbc     qp_wanted+1
        bcs     found
        compare16 qp_heap_block, qp_heap_next
        bcs     found           ; a link that leads back: the load reports it
        jsr     qp_heap_advance
        bra     again
found:  jsr     qp_heap_load
        bcs     done
        beq     missing
        lda     qp_heap_data
        eor     qp_wanted
        bne     missing
        lda     qp_heap_data+1
        eor     qp_wanted+1
        bne     missing
done:   rts
.endproc

missing:
        jmp     qp_heap_not_found
