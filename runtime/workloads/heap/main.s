; Claims and releases small blocks, then tidies a block of 8 KiB down over the hole that they leave.

        .include "qp_heap.inc"
        .include "../verdict.inc"
        .export _main

SMALL_BLOCKS = 100
LARGE_PAGES  = 32
AREA_BYTES   = $3000

        .zeropage
large:  .res 2
cursor: .res 2
size:   .res 1

        .bss
small:  .res 2
record: .tag qp_block
area:   .res AREA_BYTES

        .code

.proc _main
        sei
        qp_heap_for 0, AREA_BYTES
        lda     #<area
        ldx     #>area
        jsr     qp_heap_init

        lda     #SMALL_BLOCKS
        sta     size
churn:  qp_heap_for small, 0
        lda     size
        sta     qp_heap_size
        jsr     qp_heap_claim
        lda     #0
        rol     a
        fail_unless_equal "a claim failed"
        jsr     qp_heap_release
        lda     small
        ora     small+1
        fail_unless_equal "a release left its owner set"
        dec     size
        beq     :+
        jmp     churn

:       jsr     qp_heap_tidy
        qp_heap_for small, 77
        jsr     qp_heap_claim
        qp_heap_for large, LARGE_PAGES * 256
        jsr     qp_heap_claim
        jsr     renew_pattern
        qp_heap_for small
        jsr     qp_heap_release
        jsr     move_8192
        lda     large
        cmp     #<(area + 4)
        fail_unless_equal "the block did not move"
        jsr     renew_pattern
        fail_unless_equal "the block changed as it moved"
        lda     #<record
        ldx     #>record
        jsr     qp_heap_check
        lda     #0
        rol     a
        fail_unless_equal "the heap is damaged"
        pass
.endproc

.proc move_8192
        jmp     qp_heap_tidy
.endproc

; Writes a pattern over the large block. Z set if it held that pattern already.
.proc renew_pattern
        lda     large
        sta     cursor
        lda     large+1
        sta     cursor+1
        stz     size
        ldx     #LARGE_PAGES
        ldy     #0
again:  txa
        sty     record
        eor     record
        pha
        eor     (cursor),y
        tsb     size
        pla
        sta     (cursor),y
        iny
        bne     again
        inc     cursor+1
        dex
        bne     again
        lda     size
        rts
.endproc
