; The one source that is tested before the search.

        .include "private.inc"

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
