; Claiming a block with a name or properties.

        .include "heap.inc"
        .export _qp_heap_claim_as := qp_heap_claim_as

qp_request = qp_heap_hole

        .code

; Claims the block that the qp_block at AX asks for, in the lowest hole that fits, and sets its
; data and qp_heap_owner. Fails with QP_INVALID, QP_NO_MEMORY or QP_DAMAGED, and zeroes both data
; and owner. Cycles: 1,400 and 350 for each block passed. Stack: 12; 16 when it compacts.
.proc qp_heap_claim_as
        sta     qp_request
        stx     qp_request+1
        .assert qp_heap_size = qp_heap_owner + qp_block::size, lderror
        ldy     #qp_block::size + 1
:       lda     (qp_request),y
        sta     qp_heap_owner,y
        dey
        bpl     :-
        stz     qp_heap_data
        stz     qp_heap_data+1
        jsr     publish

        ldy     #qp_block::name + 8
        lda     (qp_request),y
        bne     invalid
        ldy     #qp_block::align
        lda     (qp_request),y
        tax
        inc     a
        and     (qp_request),y
        bne     invalid
        lda     qp_request
        pha
        lda     qp_request+1
        pha
        lda     #.sizeof(long)
        jsr     qp_heap_allot
        ply
        sty     qp_request+1
        ply
        sty     qp_request
        bcc     :+
        rts
invalid:
        jmp     qp_heap_invalid

:       lda     qp_heap_place
        adc     #.sizeof(long)
        sta     qp_heap_data
        lda     qp_heap_place+1
        adc     #0
        sta     qp_heap_data+1
        ldx     #.sizeof(long) - 1
field:  ldy     sources - long::name,x
        lda     (qp_request),y
        phx
        ply
        sta     (qp_heap_place),y
        dex
        cpx     #long::name
        bcs     field
        lda     qp_heap_owner
        ora     qp_heap_owner+1
        bne     :+
        ldy     #long::flags
        lda     (qp_heap_place),y
        ora     #QP_BLOCK_FIXED
        sta     (qp_heap_place),y
:       lda     #<LONG_GUARD
        sta     (qp_heap_place)
        ldy     #1
        lda     #>LONG_GUARD
        sta     (qp_heap_place),y

; Gives qp_heap_data to the request and the owner, which an interrupt may be watching.
publish:
        php
        sei
        ldy     #qp_block::data
        lda     qp_heap_data
        sta     (qp_request),y
        iny
        lda     qp_heap_data+1
        sta     (qp_request),y
        ldx     qp_heap_owner
        bne     :+
        ldx     qp_heap_owner+1
        beq     done
:       ldy     #1
        sta     (qp_heap_owner),y
        lda     qp_heap_data
        sta     (qp_heap_owner)
done:   plp
        jmp     qp_heap_ok
.endproc

        .rodata

; The request's field for each header byte from the name on.
sources:
    .repeat 8, i
        .byte   qp_block::name + i
    .endrepeat
        .byte   qp_block::owner, qp_block::owner + 1, qp_block::flags, qp_block::align
