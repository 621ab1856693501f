; Decompression, straight from the cart. cmd/assets/stream.c writes the format.
;
; The output is cut into pages of 256 bytes, the first being the short one. A stream is a series of
; records, none of which crosses a page or a cart block. A record is a series of sequences:
;
;       token       match length - 4 in the high nibble, the number of literals in the low
;       [more]      for 15 literals or more: their number - 15
;       literals    if they fill the page, the record ends here
;       distance    with N = 256 - pages: one byte, N - distance, or two, -distance, high first
;       [more]      for a match of 19 or more: its length - 19; STOP ends the record instead
;
; The record ends when the page is full. Its last byte is its size, or 0 if the next record starts
; the next block. Nothing that steers the decoder is used until the cart is known not to have moved.

        .include "assets.inc"
        .constructor qp_unpack_init

STOP     = $FF
LITERALS = 14                   ; the most that a token alone can give
MATCHES  = 18

        .zeropage
from:   .res 2
token:  .res 1

        .segment "ONCE"

.proc qp_unpack_init
        lda     #<qp_unpack
        sta     qp_cart_decoder
        lda     #>qp_unpack
        sta     qp_cart_decoder+1
        rts
.endproc

        .data                   ; patches itself

; Decodes one record, as read_piece in cart.s. Cycles: 75 a sequence, and 13 a byte.
qp_unpack:
        sec
        lda     #0
        sbc     qp_cart_pages
        sta     near_limit+1
        sec
        lda     qp_cart_to
        sbc     near_limit+1
        sta     near_low+1
        lda     qp_cart_to+1
        sbc     #0
        sta     near_high+1
        bra     sequence

stopped:
        jmp     trailer
abandoned:
        rts

long_match:
        read_cart ldx, "packed"
        bit     moved
        bmi     abandoned
        inx
        .assert STOP = $FF, error
        beq     stopped
:       lda     (from),y
        sta     (qp_cart_to),y
        iny
        dex
        bne     :-
    .repeat MATCHES
        lda     (from),y
        sta     (qp_cart_to),y
        iny
    .endrepeat
matched:
        beq     trailer
sequence:
        read_cart lda, "packed"
        bit     moved
        bmi     spoiled
        sta     token
        asl     a
        and     #$1E
        tax
        jmp     (literal_entries,x)

trailer:
        ldx     #0
        read_cart lda, "packed"
        bne     spoiled
        ldx     #>2048          ; the largest block
spoiled:
        rts

long_literals:
        read_cart ldx, "packed"
        bit     moved
        bmi     spoiled
        inx
:       read_cart lda, "packed"
        sta     (qp_cart_to),y
        iny
        dex
        bne     :-
    .repeat LITERALS
        read_cart lda, "packed"
        sta     (qp_cart_to),y
        iny
    .endrepeat
copied: beq     trailer
distance:
        read_cart lda, "packed"
near_limit:
        cmp     #0
        bcc     near_low
        tax
        clc
        read_cart lda, "packed"
        adc     qp_cart_to
        sta     from
        txa
        adc     qp_cart_to+1
match:  sta     from+1
        bit     moved
        bmi     spoiled_too
        lda     token
        lsr     a
        lsr     a
        lsr     a
        and     #$1E
        tax
        jmp     (match_entries,x)

near_low:
        adc     #0
        sta     from
near_high:
        lda     #0
        adc     #0
        bra     match
spoiled_too:
        rts
        .assert reads_so_far = PACKED_READS, error

        .rodata

literal_entries:
        .addr   distance
    .repeat LITERALS, i
        .addr   copied - 6 * (i + 1)
    .endrepeat
        .addr   long_literals

match_entries:
    .repeat MATCHES - 3, i
        .addr   matched - 5 * (i + 4)
    .endrepeat
        .addr   long_match
