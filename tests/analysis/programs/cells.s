; Two threads that each keep a value in ptr1. With SAFE the switcher keeps it for them. BY_CALL
; makes them yield instead of being pre-empted.
        .include "guest.inc"
        .zeropage
        .res    16
sp:     .res    8
ptr1:   .res    18
other:  .res    1
        .code
        poke_word $FFFE, switch
.if BY_CALL
        rts_frame $7F, second, other
        dec     other
    .if SAFE
        dec     other
    .endif
.else
        rti_frame $7F, second, 2 + SAFE, other
        cli
.endif

.macro keep value
        .local  @again
@again: poke    ptr1, value
    .if ::BY_CALL
        jsr     switch
    .else
        spend   51
    .endif
        lda     ptr1
        bra     @again
.endmacro

        keep    1
second: keep    2

switch: pha
.if .not BY_CALL
        phx
.endif
.if SAFE
        lda     ptr1
        pha
.endif
        lda     other
        tsx
        stx     other
        tax
        txs
.if SAFE
        pla
        sta     ptr1
.endif
.if BY_CALL
        pla
        rts
.else
        plx
        pla
        rti
.endif
