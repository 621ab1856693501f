; Links the whole heap, with owners and a record for the suites to use.

        .include "qp_heap.inc"
        .include "lynx.inc"
        .export _main, owners, the_record, watch, torn, sightings

WATCHED_BYTES = 64

; Alone in a page, so that a guard with a wrong low byte points at no copy of its block's address.
owners := $3E10

        .zeropage
seen:   .res 2

        .bss
the_record:    .tag qp_block
torn:      .res 1
sightings: .res 1

        .rodata
        .addr   qp_heap_init, qp_heap_done, qp_heap_set_mode, qp_heap_claim, qp_heap_claim_as
        .addr   qp_heap_release, qp_heap_release_checked, qp_heap_resize, qp_heap_tidy
        .addr   qp_heap_tidy_step, qp_heap_space, qp_heap_check

        .code
_main:  bra     _main

; Installs a handler that expects the second owner's block to count 0, 1, 2 ...
watch:  lda     #<handler
        sta     INTVECTL
        lda     #>handler
        sta     INTVECTH
        rts

handler:
        pha
        phy
        lda     INTSET
        sta     INTRST
        inc     sightings
        lda     owners+2
        sta     seen
        lda     owners+3
        sta     seen+1
        ldy     #WATCHED_BYTES
@byte:  dey
        tya
        cmp     (seen),y
        beq     :+
        sty     torn
        inc     torn
:       tya
        bne     @byte
        ply
        pla
        rti
