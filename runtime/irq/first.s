; The one source that is tested before the search.

        .include "private.inc"

        .data

; The IRQ entry. Its branch reaches the dispatcher, which is the next module in the library.
.proc qp_irq_first
        pha
        lda     INTSET
source: cmp     #0
        .byte   OPCODE_BNE, <(qp_irq_search - own)
own:    leaf
        .assert * = qp_irq, lderror, "the dispatcher does not follow its first source"
.endproc

        .code

; As qp_irq_set, and tests first whether source Y alone is pending. It displaces any other.
.proc qp_irq_set_first
        cpy     #8
        bcs     refuse
        php
        sei
        pha
        lda     qp_irq_bits,y
        bit     qp_tick_bit
        bne     set                     ; which refuses
        sta     qp_irq_first_bit
        sta     qp_irq_first::source + 1
        detour  qp_irq_set_done, follow
        lda     #<qp_irq_first
        sta     qp_irq_entry
        lda     #>qp_irq_first
        sta     qp_irq_entry_high
        jsr     qp_irq_vector
set:    pla
        jsr     qp_irq_set
        plp
        tay
        rts
refuse: jmp     qp_irq_set
.endproc

; Ends qp_irq_set, and keeps the first source's leaf a copy of its usual one.
.proc follow
        lda     qp_irq_bits,y
        eor     qp_irq_first_bit
        bne     done
        tay
copy:   lda     qp_irq_leaves,x
        sta     qp_irq_first::own,y
        inx
        iny
        cpy     #LEAF_BYTES
        bne     copy
done:   plp
        lda     #QP_OK
        rts
.endproc
