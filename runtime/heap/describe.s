; Describing and checking blocks. Each takes a qp_block in AX and fills it in.
; Each fails with QP_DAMAGED at a damaged block, and describes that one as far as it can.
; Cycles: 1,000 and 380 for each block passed. Stack: 6.

        .include "heap.inc"
        .export _qp_heap_describe := qp_heap_describe
        .export _qp_heap_describe_number := qp_heap_describe_number
        .export _qp_heap_describe_name := qp_heap_describe_name
        .export _qp_heap_check := qp_heap_check

qp_record = qp_heap_place
qp_number = qp_heap_hole

.enum
        BY_DATA = 0
        BY_NUMBER = 2
        BY_NAME = 4
        BY_NOTHING = 6
.endenum

        .bss
method: .res 1

        .rodata
tests:  .addr   has_data, has_number, has_name, never

        .code

; Walks the whole heap.
.proc qp_heap_check
        ldy     #BY_NOTHING
        jsr     search
        cmp     #QP_DAMAGED
        beq     :+
        jmp     qp_heap_ok
:       rts
.endproc

; These three fail with QP_NOT_FOUND.
qp_heap_describe_name:
        ldy     #BY_NAME
        bra     search
qp_heap_describe_number:
        ldy     #BY_NUMBER
        bra     search
qp_heap_describe:
        ldy     #BY_DATA

.proc search
        sta     qp_record
        stx     qp_record+1
        sty     method
        stz     qp_number
        stz     qp_number+1
        jsr     qp_heap_rewind
again:  beq     missing
        jsr     qp_heap_load
        bcs     damaged
        beq     onward
        ldx     method
        jsr     test
        beq     report
        inc     qp_number
        bne     onward
        inc     qp_number+1
onward: jsr     qp_heap_advance
        bra     again
missing:
        jmp     qp_heap_not_found
damaged:
        jsr     salvage
        jsr     report
        lda     #QP_DAMAGED
        jmp     qp_heap_fail
test:   jmp     (tests,x)
.endproc

.proc report
        ldy     #qp_block::owner
        lda     qp_heap_holder
        ldx     qp_heap_holder+1
        jsr     put
        sub16   qp_heap_stop, qp_heap_next, qp_heap_data
        tax
        lda     qp_heap_stop
        jsr     put
        lda     qp_heap_flags
        ldx     qp_heap_align
        jsr     put
name:   lda     qp_heap_header
        eor     #.sizeof(plain)
        beq     :+
        jsr     name_byte
:       sta     (qp_record),y
        iny
        cpy     #qp_block::name + 8
        bne     name
        lda     #0
        sta     (qp_record),y
        iny
        lda     qp_heap_data
        ldx     qp_heap_data+1
        jsr     put
        lda     qp_number
        ldx     qp_number+1
        jsr     put
        jmp     qp_heap_ok
.endproc

.proc put
        sta     (qp_record),y
        iny
        txa
        sta     (qp_record),y
        iny
        rts
.endproc

; Loads the header's character for offset Y of the record.
.proc name_byte
        .assert qp_block::name - long::name = 2, error
        dey
        dey
        lda     (qp_heap_block),y
        iny
        iny
        rts
.endproc

; The tests set Z for the block that is wanted.
has_data:
        ldy     #qp_block::data
        lda     qp_heap_data
        ldx     qp_heap_data+1
        bra     has_word
has_number:
        ldy     #qp_block::number
        lda     qp_number
        ldx     qp_number+1
has_word:
        cmp     (qp_record),y
        bne     :+
        iny
        txa
        cmp     (qp_record),y
:       rts

.proc has_name
        lda     qp_heap_header
        cmp     #.sizeof(long)
        bne     done
        ldy     #qp_block::name
again:  jsr     name_byte
        cmp     (qp_record),y
        bne     done
        iny
        tax
        beq     done
        cpy     #qp_block::name + 8
        bne     again
        lda     (qp_record),y
done:   rts
.endproc

never:  lda     #1
        rts

; A damaged guard no longer tells which header it began. It was a long one if the guard still says
; so, if a long header's owner points at its data, or if it reads as ownerless and fixed.
.proc salvage
        stz     qp_heap_flags
        stz     qp_heap_align
        lda     #.sizeof(long)
        jsr     assume
        ldy     #long::owner
        lda     (qp_heap_block),y
        sta     qp_heap_holder
        iny
        lda     (qp_heap_block),y
        sta     qp_heap_holder+1
        ldy     #1
        lda     (qp_heap_block),y
        cmp     #>LONG_GUARD
        beq     done
        lda     qp_heap_holder+1
        cmp     #>RAM_END
        bcs     short
        ora     qp_heap_holder
        bne     owned
        ldy     #long::flags
        lda     (qp_heap_block),y
        and     #<~QP_BLOCK_INTERRUPT
        cmp     #QP_BLOCK_FIXED
        beq     done
        bra     short
owned:  lda     (qp_heap_holder)
        cmp     qp_heap_data
        bne     short
        lda     (qp_heap_holder),y
        cmp     qp_heap_data+1
        beq     done
short:  stz     qp_heap_holder
        stz     qp_heap_holder+1
        lda     #.sizeof(plain)
assume: sta     qp_heap_header
        clc
        adc     qp_heap_block
        sta     qp_heap_data
        lda     qp_heap_block+1
        adc     #0
        sta     qp_heap_data+1
done:   rts
.endproc
