; Handlers that are entered by a JMP, and jump back. Each round posts two.
        .include "guest.inc"
        .zeropage
waiting:
        .res    1
        .code
        stz     waiting
        ldy     #5
round:  jsr     post
        jsr     post
serve:  lda     waiting         ; 3
        beq     empty           ; 2
        dec     waiting         ; 5
        asl     a               ; 2
        tax                     ; 2
dispatch:
        jmp     (handlers-2,x)  ; 6: 20
empty:  spend   101
        dey
        bne     round
        halt

post:   inc     waiting         ; 5
        rts                     ; 6

handlers:
        .addr   short, long

short:  spend   11
        jmp     serve           ; 14
long:   spend   21
        bra     serve           ; 24
