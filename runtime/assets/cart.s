; Reading the cart. A load goes in pieces of at most a page. Between two it gives the lock to any
; thread that waits for it, and a piece during which the cart moved is read again.

        .include "assets.inc"
        .import __BANK0BLOCKSIZE__, __STARTOFDIRECTORY__
        .importzp __iodat, _FileEntry
        .constructor qp_cart_init

STROBE   = $01                  ; in SYSCTL1
POWER    = $02
DATA     = $02                  ; in IODAT
PATIENCE = 3                    ; spoiled tries, before one with interrupts masked
UNROLL   = 8

; Bits of `mode`. The lowest is for second_bank.s.
DECODE = $80
SHARE  = $40

        .zeropage
qp_cart_to: .res 2

        .bss
state:                          ; all that a load needs to go on, with qp_cart_to
block:         .res 1
offset:        .res 2
index:         .res 1           ; in the page
qp_cart_pages: .res 1           ; in all
pages_left:    .res 1
mode:          .res 1
STATE_BYTES = * - state

tries:           .res 1
piece_size:      .res 2
qp_cart_entry:   .tag entry
qp_cart_decoder: .res 2         ; 0 unless qp_unpack is linked
directory_end:   .res 3

        .segment "ONCE"

; The boot loader leaves the program's own entry behind, and the directory ends before the program.
.proc qp_cart_init
        ldx     #entry::offset + 1
:       lda     _FileEntry,x
        sta     directory_end,x
        dex
        bpl     :-
        rts
.endproc

        .code

; Takes the lock and reads entry AX into qp_cart_entry. If it fails, it does not keep the lock.
.proc qp_cart_open
        jsr     qp_cart_take
        bcs     done
        cpy     #>(4096)
        bcs     missing
        stx     offset
        tya
        ldx     #3
        .assert .sizeof(entry) = 1 << 3, error
:       asl     offset
        rol     a
        dex
        bne     :-
        tay
        lda     offset
        adc     #<__STARTOFDIRECTORY__
        sta     offset
        tya
        adc     #>__STARTOFDIRECTORY__
        dex
        sec
:       tay
        inx
        sbc     #>__BANK0BLOCKSIZE__
        bcs     :-
        stx     block
        sty     offset+1

        lda     offset
        cmp     directory_end + entry::offset
        tya
        sbc     directory_end + entry::offset + 1
        txa
        sbc     directory_end + entry::block
        bcs     missing

        lda     #<(qp_cart_entry + .sizeof(entry) - 256)
        sta     qp_cart_to
        lda     #>(qp_cart_entry + .sizeof(entry) - 256)
        sta     qp_cart_to+1
        stz     mode
        ldy     #<-.sizeof(entry)
        lda     #1
        jsr     transfer
check:  lda     qp_cart_entry + entry::offset + 1
        cmp     #>__BANK0BLOCKSIZE__
        bcs     missing
done:   rts
missing:
        lda     #QP_NOT_FOUND
        jmp     qp_cart_close
.endproc

invalid:
        jmp     qp_cart_invalid

; Loads the open entry to its address, and lets go of the lock.
.proc qp_cart_fetch
        lda     qp_cart_entry + entry::address + 1
        cmp     #>$0200
        bcc     invalid
        clc
        lda     qp_cart_entry + entry::address
        adc     qp_cart_entry + entry::size
        sta     qp_cart_to
        lda     qp_cart_entry + entry::address + 1
        adc     qp_cart_entry + entry::size + 1
        bcs     invalid
        tay
        ldx     qp_cart_to
        cpx     #<(RAM_END + 1)
        sbc     #>(RAM_END + 1)
        bcs     invalid
        .assert * = start, error
.endproc

; In: qp_cart_to and Y = the end of the destination.
.proc start
        ldx     #entry::offset + 1
:       lda     qp_cart_entry,x
        sta     state,x
        dex
        bpl     :-
        lda     #SHARE
        ldx     qp_cart_decoder+1
        beq     :+
        ldx     qp_cart_entry + entry::flag
        cpx     #COMPRESSED
        bne     :+
        lda     #SHARE | DECODE
:       sta     mode

        lda     qp_cart_entry + entry::size
        cmp     #1
        lda     qp_cart_entry + entry::size + 1
        adc     #0
        beq     close
        pha
        sty     qp_cart_to+1
        eor     #$FF
        sec
        adc     qp_cart_to+1
        sta     qp_cart_to+1
        sec
        lda     #0
        sbc     qp_cart_entry + entry::size
        tay
        pla
go:     jsr     transfer
        lda     #QP_OK
close:  jmp     qp_cart_close
.endproc

; Fills A pages from qp_cart_to on, the first from index Y.
.proc transfer
        sta     qp_cart_pages
        sta     pages_left
        sty     index
lost:   sec
        ror     moved
next:   stz     tries
try:    php
        lda     tries
        cmp     #PATIENCE
        bcc     :+
        sei
:       bit     moved
        bpl     :+
find:   jsr     seek
:       ldy     index
        jsr     read_piece
        bit     moved
        bpl     sound
        plp
        inc     tries
        bra     try

sound:  plp
        clc
        adc     offset
        sta     offset
        txa
        adc     offset+1
        sta     offset+1
        cmp     #>__BANK0BLOCKSIZE__
        bcc     :+
        ror     moved
        inc     block
        stz     offset
        stz     offset+1
:       sty     index
        tya
        bne     :+
        inc     qp_cart_to+1
        dec     pages_left
        beq     done
:       lda     qp_cart_lock + QpLock::waiter
        beq     next
        bit     mode
        bvc     next
        jsr     give_way
        bra     lost
done:   rts
.endproc

; The waiting thread may start a load of its own.
.proc give_way
        ldx     #STATE_BYTES - 1
:       lda     state,x
        pha
        dex
        bpl     :-
        lda     qp_cart_to
        pha
        lda     qp_cart_to+1
        pha
        jsr     qp_cart_close
        jsr     qp_cart_take
        pla
        sta     qp_cart_to+1
        pla
        sta     qp_cart_to
        ldx     #0
:       pla
        sta     state,x
        inx
        cpx     #STATE_BYTES
        bne     :-
        rts
.endproc

; The cart can only be sent to the start of a block, and read on from there.
.proc seek
        stz     moved
        lda     block
        sec
        rol     a
shift:  tay
        lda     __iodat
        and     #<~DATA
        bcc     :+
        ora     #DATA
:       sta     IODAT
        lda     #POWER | STROBE
        sta     SYSCTL1
        lda     #POWER
        sta     SYSCTL1
        tya
        asl     a
        bne     shift
        lda     __iodat
        sta     IODAT

        lda     offset
        and     #UNROLL - 1
        tax
        beq     bulk
:       bit     RCART0
        dex
        bne     :-
bulk:   lda     offset+1
        sta     piece_size
        lda     offset
    .repeat 3
        lsr     piece_size
        ror     a
    .endrepeat
        tax
        beq     done
:   .repeat ::UNROLL
        bit     RCART0
    .endrepeat
        dex
        bne     :-
done:   rts
.endproc

; Fills the page from index Y, but stops at the end of the cart's block.
; Out: Y = the next index, AX = how far the cart has gone on.
.proc read_piece
        bit     mode
        bpl     plain
        jmp     (qp_cart_decoder)

plain:  stz     piece_size+1
        tya
        bne     :+
        inc     piece_size+1
:       eor     #$FF
        inc     a
        sta     piece_size
        clc
        adc     offset
        lda     piece_size+1
        adc     offset+1
        cmp     #>__BANK0BLOCKSIZE__
        bcc     copy
        lda     #0
        sbc     offset
        sta     piece_size
        lda     #>__BANK0BLOCKSIZE__
        sbc     offset+1
        sta     piece_size+1

copy:   lda     piece_size
        and     #UNROLL - 1
        tax
        beq     bulk
:       read_cart lda, "plain"
        sta     (qp_cart_to),y
        iny
        dex
        bne     :-
bulk:   lda     piece_size+1
        lsr     a
        lda     piece_size
        ror     a
        lsr     a
        lsr     a
        tax
        beq     done
:   .repeat ::UNROLL
        read_cart lda, "plain"
        sta     (qp_cart_to),y
        iny
    .endrepeat
        dex
        bne     :-
done:   lda     piece_size
        ldx     piece_size+1
        rts
.endproc
        .assert reads_so_far = PLAIN_READS, error

; For second_bank.s.
        .export qp_cart_check = qp_cart_open::check, qp_cart_go = start::go
        .export qp_cart_find = transfer::find, qp_cart_transfer = transfer, qp_cart_seek = seek
        .export qp_cart_offset = offset, qp_cart_mode = mode

; For the directory that `qprof pack` writes, which does not end where the program starts.
        .export qp_cart_directory_end = directory_end
