; Three threads in a ring, switched by an interrupt. SHAPE 0 switches in the handler, 1 in a nested
; call, and 2 by way of a kernel stack.
        .include "guest.inc"
        .zeropage
current: .res   1
saved:  .res    3
work:   .res    3
        .code
        poke_word $FFFE, handler
        rti_frame $7F, second, 2, saved+1
        rti_frame $3F, third, 2, saved+2
        stz     current
        cli
first:  inc     work
        bra     first

.proc second
        jsr     count
        bra     second
.endproc

.proc third
        inc     work+2
        bra     third
.endproc

.proc count
        inc     work+1
        rts
.endproc

.macro pick_next
        ldx     current         ; 3
        lda     following,x     ; 4
        sta     current         ; 3
.endmacro

.proc handler                   ; 7
        pha                     ; 3
        phx                     ; 3
.if ::SHAPE = 1
        jsr     swap            ; 6
.else
        tsx                     ; 2
        txa                     ; 2
        ldx     current         ; 3
        sta     saved,x         ; 4
    .if ::SHAPE = 2
        ldx     #$1F            ; 2
        txs                     ; 2
        jsr     choose          ; 6 + 10 + 6
    .else
        pick_next               ; 10
    .endif
        tax                     ; 2
        lda     saved,x         ; 4
        tax                     ; 2
        txs                     ; 2
.endif
leave:  plx                     ; 4
        pla                     ; 4
        rti                     ; 6: 58 in all for shape 0, 74 for shape 2
.endproc

.proc choose
        pick_next
        rts
.endproc

; Leaves by a jump, so that every stack has the same frame on top: 58 + 6 + 2 + 2 + 3 = 71.
.proc swap
        tsx
        inx
        inx
        txa
        ldx     current
        sta     saved,x
        pick_next
        tax
        lda     saved,x
        tax
        txs
        jmp     handler::leave
.endproc

following: .byte 1, 2, 0
