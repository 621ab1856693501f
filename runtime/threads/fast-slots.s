; The fast mode for a slot table: each slot gets a piece of code that ends it and starts the next.

        .include "fast.inc"

        .data

; What each piece is copied from. Each piece points qp_fast_go at the next by its low byte alone.
.proc model
        phx
        phy
        tsx
save:   stx     qp_saved_s
load:   ldx     qp_saved_s
        txs
step:   lda     #0
        sta     qp_fast_go + 1
        ply
        plx
leave:  pla
        rti
.endproc

STEP_BYTES = 5
PIECE  = .sizeof(model)
SPREAD = (QP_FAST_SLOTS - 1) * PIECE    ; from the first piece to the last, all in one page

        .bss
space:  .res    2 * SPREAD + PIECE
pieces = space + (<space + SPREAD > $FF) * ($100 - <space)

        .code

; Sets the slot table at AX, as qp_slots does, and turns the option on.
; Returns a status. Clobbers A, X and Y.
.proc qp_fast_slots
        enter_with_object
        ldy     #0
count:  lda     (qp_object),y
        beq     counted
        iny
        cpy     #QP_FAST_SLOTS + 1
        bne     count
        lda     #QP_FULL
fail:   jmp     qp_fail

counted:
        lda     qp_object
        jsr     qp_slots
        bne     fail
        tax
        tay
piece:  jsr     generate
        iny
        lda     (qp_object),y
        bne     piece
        sta     owners,y
        plp
        lda     #<try
        ldx     #>try
        jmp     qp_fast_offer
.endproc

; Writes the piece for slot Y at offset X, and returns the next offset in X. Keeps Y.
.proc generate
        lda     (qp_object),y
        sta     owners,y
        clc
        adc     #qp_saved_s
        sta     model::save + 1
        phy
        iny
        txa
        adc     #<pieces + PIECE
        sta     model::step + 1
        lda     (qp_object),y
        bne     :+
        lda     #<pieces
        sta     model::step + 1
        lda     (qp_object)
:       clc
        adc     #qp_saved_s
        sta     model::load + 1

        ldy     #0
copy:   lda     model,y
        sta     pieces,x
        inx
        iny
        cpy     #PIECE
        bne     copy

        ; If the next slot is the same thread's, the piece only steps and returns.
        lda     model::load + 1
        cmp     model::save + 1
        bne     done
        phx
        ldy     #STEP_BYTES - 1
shorten:
        lda     model::step,y
        sta     pieces - PIECE + STEP_BYTES - 1,x
        dex
        dey
        bpl     shorten
        plx
        lda     model::leave
        sta     pieces - PIECE + STEP_BYTES,x
        lda     model::leave + 1
        sta     pieces - PIECE + STEP_BYTES + 1,x
done:   ply
        rts
.endproc

; The mode needs the slot's owner to be the one running, and every owner ready as it stands.
.proc try
        lda     qp_sleepers
        bne     no
        lda     qp_tick_bit
        beq     no
        ldy     qp_slot
        lda     owners,y
        cmp     qp_current
        bne     no
        lda     starts,y
        sta     qp_fast_go + 1
        ldy     #0
owner:  ldx     owners,y
        beq     yes
        if_away no
        lda     qp_rank,x
        iny
        cmp     #QP_NORMAL
        beq     owner
no:     rts

yes:    lda     #>pieces
        sta     qp_fast_go + 2
        patch   qp_fast_end, end
        lengthen_frames
        share_vector
        jmp     qp_fast_begin
.endproc

.proc end
        pha
        phx
        phy
        lda     qp_fast_go + 1
        ldx     #QP_FAST_SLOTS
find:   dex
        cmp     starts,x
        bne     find
        stx     qp_slot
        ldy     owners,x
        jmp     qp_fast_restore
.endproc

        .bss
owners: .res    QP_FAST_SLOTS + 1       ; a copy of the table

        .rodata
starts:
    .repeat QP_FAST_SLOTS, i
        .byte   <pieces + i * PIECE
    .endrepeat
