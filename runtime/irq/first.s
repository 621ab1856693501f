        .include "private.inc"

; As qp_irq_set, and tests first whether source Y alone is pending. It displaces any other.
.proc qp_irq_set_first
        cpy     #8
        bcs     refuse
        php
        sei
        pha
        jsr     qp_fast_end
        lda     qp_irq_bits,y
        sta     qp_irq_first_bit
        lda     #<qp_irq_first
        sta     qp_irq_entry
        lda     #>qp_irq_first
        sta     qp_irq_entry_high
        jsr     qp_irq_vector
        pla
        jsr     qp_irq_set
        plp
        lda     #QP_OK
        rts
refuse: jmp     qp_irq_set
.endproc
