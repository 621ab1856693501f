; Extending and shrinking a block.

        .include "heap.inc"
        .import popax
        .export _qp_heap_resize

        .bss
first:  .res 2                  ; the blocks to push up lie from here
beyond: .res 2                  ; ... to here
fence:  .res 2                  ; ... and are followed by free space up to here
delta:  .res 2
any_flags: .res 1
any_align: .res 1

        .code

_qp_heap_resize:
        sta     qp_heap_size
        stx     qp_heap_size+1
        jsr     popax
        sta     qp_heap_owner
        stx     qp_heap_owner+1

; Gives the block of the owner at qp_heap_owner qp_heap_size bytes: in place, else in a hole, else,
; unless the mode is static, by compacting and pushing later blocks up at 19 cycles a byte.
; Fails with QP_NOT_FOUND, QP_NO_MEMORY or QP_DAMAGED, and then keeps the block and its contents.
; Cycles, in place: 1,200 and 90 for each block below it. Stack: 12; 14 when it compacts.
.proc qp_heap_resize
        jsr     qp_heap_reset
        jsr     in_place
        bcc     settle
        cmp     #QP_NO_MEMORY
        bne     failed
        jsr     relocate
        bcc     settle
        ldy     qp_heap_mode
        beq     failed
        jsr     qp_heap_compact
        bcs     failed
        jsr     in_place
        bcc     settle
        jsr     push
        bcc     settle
        jsr     relocate
        bcc     settle
failed: jmp     qp_heap_fail
settle: lda     qp_heap_mode
        cmp     #QP_HEAP_TIDY
        bne     :+
        jmp     qp_heap_compact
:       jsr     qp_heap_moved
        jmp     qp_heap_ok
.endproc

; Loads the block, and sets qp_heap_place and qp_heap_stop to where it would lie if it stayed.
.proc measure
        jsr     qp_heap_locate_owner
        bcs     done
        copy16  qp_heap_place, qp_heap_block
        add16   qp_heap_stop, qp_heap_data, qp_heap_size
        bcs     full
done:   rts
.endproc

.proc in_place
        jsr     measure
        bcs     measure::done
        jsr     qp_heap_advance
        jsr     qp_heap_skip_free
        bcs     measure::done
        jsr     qp_heap_reaches
        bcc     full
        jmp     qp_heap_carve
.endproc

full:   jmp     qp_heap_no_memory

.proc relocate
        jsr     qp_heap_locate_owner
        lda     qp_heap_flags
        .assert QP_BLOCK_FIXED = 1, error
        lsr     a
        bcs     full
        lda     qp_heap_header
        sta     qp_heap_find_header
        lda     qp_heap_align
        sta     qp_heap_find_align
        jsr     qp_heap_find
        bcs     done
        copy16  fence, qp_heap_stop
        jsr     qp_heap_locate_owner
        jsr     qp_heap_shift
        copy16  qp_heap_stop, fence
        jsr     qp_heap_link
        copy16  qp_heap_hole, qp_heap_block
        jsr     qp_heap_advance
        jsr     qp_heap_give_back
        clc
done:   rts
.endproc

; Pushes the later blocks up into the first free run that is large enough.
.proc push
        jsr     survey
        bcs     done
        php
        lda     any_flags
        and     #QP_BLOCK_INTERRUPT
        beq     :+
        sei
:       jsr     redirect
        jsr     copy_up
        plp
        add16   qp_heap_hole, beyond, delta
        copy16  qp_heap_block, fence
        jsr     qp_heap_give_back
        add16   qp_heap_stop, first, delta
        jsr     qp_heap_link
        jmp     in_place        ; gives back what alignment added
done:   rts
.endproc

; Finds first, beyond, fence and delta. It follows a compaction, so every header is sound.
.proc survey
        jsr     measure
        bcs     push::done
        copy16  first, qp_heap_next
        sub16   delta, qp_heap_stop, first
        stz     any_flags
        stz     any_align
again:  jsr     qp_heap_advance
        copy16  beyond, qp_heap_block
        jsr     qp_heap_skip_free
        jsr     try
        bcc     done
        jsr     qp_heap_at_top
        beq     no_room
        lda     qp_heap_flags
        tsb     any_flags
        lsr     a
        bcs     no_room
        lda     qp_heap_align
        tsb     any_align
        lda     delta           ; round up, to keep every pushed block aligned
        bne     :+
        dec     delta+1
:       dec     a
        ora     any_align
        inc     a
        sta     delta
        bne     again
        inc     delta+1
        bne     again
no_room:
        jmp     qp_heap_no_memory
done:   copy16  fence, qp_heap_block
        rts
.endproc

; Carry clear if the free run from `beyond` can lose delta bytes, and is then gone or a free block.
.proc try
        add16   qp_heap_stop, beyond, delta
        bcs     done
        jsr     qp_heap_reaches
        bcc     no
        jsr     qp_heap_at_top
        beq     yes
        sub16   qp_heap_hole, qp_heap_block, qp_heap_stop
        bne     yes
        lda     qp_heap_hole
        dec     a
        cmp     #.sizeof(plain) - 1
        bcs     yes
no:     sec
        rts
yes:    clc
done:   rts
.endproc

; Adds delta to the links and owners of the blocks to be pushed.
.proc redirect
        copy16  qp_heap_next, first
again:  jsr     qp_heap_advance
        compare16 qp_heap_block, beyond
        bcs     try::done
        jsr     qp_heap_load
        beq     :+
        ldx     #qp_heap_holder
        ldy     #0
        jsr     add_delta
:       ldx     #qp_heap_block
        ldy     #plain::next
        jsr     add_delta
        bra     again
.endproc

; Adds delta to the word at offset Y from the pointer at X.
.proc add_delta
        lda     0,x
        sta     qp_heap_hole
        lda     1,x
        sta     qp_heap_hole+1
        clc
        lda     (qp_heap_hole),y
        adc     delta
        sta     (qp_heap_hole),y
        iny
        lda     (qp_heap_hole),y
        adc     delta+1
        sta     (qp_heap_hole),y
        rts
.endproc

; Copies from `first` to `beyond` up by delta, in falling order.
.proc copy_up
qp_from = qp_heap_block
qp_to   = qp_heap_hole
        sub16   qp_from, beyond, first
        tax
        ldy     qp_from
        clc
        adc     first+1
        sta     qp_from+1
        lda     first
        sta     qp_from
        add16   qp_to, qp_from, delta
        tya
        beq     page
byte:   dey
        lda     (qp_from),y
        sta     (qp_to),y
        tya
        bne     byte
page:   txa
        beq     done
        dex
        dec     qp_from+1
        dec     qp_to+1
        bra     byte
done:   rts
.endproc
