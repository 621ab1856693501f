; Releasing a block after checking who asks.

        .include "heap.inc"
        .export _qp_heap_release

qp_owner_field = qp_heap_block

        .code

_qp_heap_release:
        sta     qp_heap_owner
        stx     qp_heap_owner+1

; As qp_heap_release, but fails with QP_NOT_FOUND unless the pointer lies in the heap and its block
; has this owner or none. Cycles: 200. Stack: 6.
.proc qp_heap_release_checked
        ldy     #1
        sec
        lda     (qp_heap_owner)
        sbc     #.sizeof(plain)
        sta     qp_owner_field
        lda     (qp_heap_owner),y
        sbc     #0
        sta     qp_owner_field+1
        compare16 qp_owner_field, qp_heap_start
        bcc     stranger
        compare16 qp_owner_field, qp_heap_top
        bcs     stranger
        lda     (qp_owner_field)
        cmp     qp_heap_owner
        bne     unowned
        lda     (qp_owner_field),y
        cmp     qp_heap_owner+1
        beq     release
unowned:
        lda     (qp_owner_field)
        ora     (qp_owner_field),y
        bne     stranger
        jsr     qp_heap_locate_owner
        bcs     stranger
release:
        jsr     qp_heap_release
        ldx     #0
        rts
stranger:
        jmp     qp_heap_not_found
.endproc
