; A ring of four handlers that is not our runtime's. Main posts three jobs and runs them, twice;
; then it posts five, of which two are refused, and flushes.
        .include "guest.inc"
        .zeropage
head:   .res    1
tail:   .res    1
vector: .res    2
ring:   .res    4
        .code
        stz     head
        stz     tail
.repeat 2
        ldy     #0              ; 2
        jsr     post            ; 6 + 14 + 13
        ldy     #2
        jsr     post
        ldy     #0
        jsr     post
        jsr     run_queue       ; 6
.endrepeat
.repeat 5
        jsr     post
.endrepeat
flush:  lda     head
        sta     tail
        halt

post:   lda     tail            ; 3
        tax                     ; 2
        inc     a               ; 2
        and     #3              ; 2
        cmp     head            ; 3
        beq     full            ; 2
accepted:
        sty     ring,x          ; 4
        sta     tail            ; 3
        rts                     ; 6
full:   rts

run_queue:
        ldy     head            ; 3
        cpy     tail            ; 3
        beq     done            ; 2
        ldx     ring,y          ; 4
        iny                     ; 2
        tya                     ; 2
        and     #3              ; 2
        sta     head            ; 3
        jsr     call_handler    ; 6
        bra     run_queue       ; 3
done:   rts

call_handler:
        jmp     (handlers,x)    ; 6: 33 from run_queue to the handler

handlers: .addr short, long

short:  spend   11
        rts                     ; 17
long:   spend   101
        rts                     ; 107
