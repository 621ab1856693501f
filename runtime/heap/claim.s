; Claiming a plain block.

        .include "heap.inc"

        .code

; The rest of a claim from the top, with A = the low byte of the data's address.
.macro claim_rest page_step
        adc     qp_heap_size
        ldy     #plain::next
        sta     (qp_heap_top),y
        tax
        dey
        lda     qp_heap_owner+1
        sta     (qp_heap_top),y
        lda     qp_heap_top+1
    .if page_step
        inc     a
    .endif
        sta     (qp_heap_owner),y
        adc     qp_heap_size+1
        bcs     search
        cmp     qp_heap_limit+1
        bcs     search
        ldy     #plain::next + 1
        sta     (qp_heap_top),y
        sta     qp_heap_top+1
        stx     qp_heap_top
        rts
.endmacro

; Claims qp_heap_size bytes for the owner at qp_heap_owner. Fails with QP_NO_MEMORY or QP_DAMAGED,
; and then zeroes the owner.
; Cycles: 91, or 96 if the header ends a page, while the block ends below the area's last page;
; after that it searches the holes. Stack: 2; 14 when it compacts.
.proc qp_heap_claim
        lda     qp_heap_owner
        sta     (qp_heap_top)
        lda     qp_heap_top
        clc
        adc     #.sizeof(plain)
        sta     (qp_heap_owner)
        bcs     next_page
        claim_rest 0
next_page:
        clc
        claim_rest 1

search: lda     #0
        sta     (qp_heap_owner)
        sta     (qp_heap_owner),y
        tax
        lda     #.sizeof(plain)
        jsr     qp_heap_allot
        bcs     done
        ldy     #1
        lda     qp_heap_owner
        sta     (qp_heap_place)
        lda     qp_heap_owner+1
        sta     (qp_heap_place),y
        lda     qp_heap_place
        adc     #.sizeof(plain)
        sta     (qp_heap_owner)
        lda     qp_heap_place+1
        adc     #0
        sta     (qp_heap_owner),y
done:   rts
.endproc
