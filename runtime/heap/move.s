; Moving a block down, or to a place that it does not overlap.

        .include "heap.inc"

UNROLL     = 8
PAIR_BYTES = 6
SHORT      = 48                 ; below this, patching the fast loop does not pay
BCC_OPCODE = $90
EOR_OPCODE = $49

        .bss
length: .res 2
pages:  .res 1
last:   .res 1

        .code

; Moves the loaded block to qp_heap_place, sets qp_heap_stop to its new end, and tells its owner.
.proc qp_heap_shift
        sub16   length, qp_heap_next, qp_heap_block
        add16   qp_heap_stop, qp_heap_place, length
        php
        lda     qp_heap_flags
        and     #QP_BLOCK_INTERRUPT
        beq     :+
        sei
:       jsr     qp_heap_move
        clc
        lda     qp_heap_place
        adc     qp_heap_header
        sta     (qp_heap_holder)
        lda     qp_heap_place+1
        adc     #0
        ldy     #1
        sta     (qp_heap_holder),y
        plp
        jmp     qp_heap_link
.endproc

        .data                   ; patches itself

; Copies `length` bytes from qp_heap_block to qp_heap_place, in rising order. Y is the low byte of
; the source address, so that loads do not cross pages. Cycles: 10.8 a byte and up to 750.
.proc qp_heap_move
        lda     length
        ldx     length+1
        bne     :+
        cmp     #SHORT
        bcc     odd
:       and     #UNROLL - 1
odd:    sta     last
        ldy     #0
        bra     test
byte:   lda     (qp_heap_block),y
        sta     (qp_heap_place),y
        iny
test:   cpy     last
        bne     byte
        cpy     length
        bne     bulk
        txa
        bne     bulk
        rts

bulk:   tya
        clc
        adc     qp_heap_block
        pha
        lda     qp_heap_block+1
        adc     #0
        sta     source_page+1
        eor     #$FF
        sec
        adc     qp_heap_next+1
        sta     pages
        sec
        lda     qp_heap_place
        sbc     qp_heap_block
        tay
        lda     qp_heap_place+1
        sbc     qp_heap_block+1
        clc
        adc     source_page+1
        sta     last
        ldx     #0
        clc
source_page:
        lda     #0
        sta     loop+2,x
        lda     last
        sta     loop+5,x
        tya
        sta     loop+4,x
        iny
        bne     :+
        inc     last
:       txa
        adc     #PAIR_BYTES
        tax
        cpx     #UNROLL * PAIR_BYTES
        bcc     source_page
        ply
        lda     pages
        beq     last_page
        lda     #BCC_OPCODE
        sta     repeat
        lda     #<(loop - (repeat + 2))
        sta     repeat+1
        bra     resume

next_page:
    .repeat ::UNROLL, i
        inc     loop + i * ::PAIR_BYTES + 2
        inc     loop + i * ::PAIR_BYTES + 5
    .endrepeat
        dec     pages
        bne     resume
last_page:
        lda     #EOR_OPCODE
        sta     repeat
        lda     qp_heap_next
        sta     repeat+1
        cpy     qp_heap_next
        beq     done
resume: clc
loop:
    .repeat ::UNROLL, i
        lda     a:i,y
        sta     a:0,y
    .endrepeat
        tya
        adc     #UNROLL
        tay
repeat: bcc     loop            ; in the last page, EOR #end
        bcs     :+
        bne     loop
done:   rts
:       jmp     next_page
.endproc
