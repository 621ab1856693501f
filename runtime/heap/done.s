; Releasing the whole heap.

        .include "heap.inc"
        .export _qp_heap_done := qp_heap_done

RTS_OPCODE = $60

        .code

; Zeroes every owner and gives the area up; claims then fail until qp_heap_init. QP_DAMAGED means
; that the owners from a damaged block on were left as they were.
; Cycles: 170 and 250 for each block. Stack: 6.
.proc qp_heap_done
        jsr     qp_heap_rewind
again:  beq     whole
        jsr     qp_heap_load
        bcs     close
        beq     onward
        lda     qp_heap_header
        eor     #.sizeof(long)
        ora     qp_heap_holder
        ora     qp_heap_holder+1
        beq     onward
        lda     #0
        ldy     #1
        sta     (qp_heap_holder),y
        sta     (qp_heap_holder)
onward: jsr     qp_heap_advance
        bra     again
whole:  lda     #QP_OK
close:  pha
        jsr     qp_heap_close
        .assert QP_HEAP_STATIC = 0, error
        stz     qp_heap_mode
        lda     #RTS_OPCODE
        sta     qp_heap_released
        jsr     qp_heap_moved
        pla
        ldx     #0
        cmp     #1
        rts
.endproc
