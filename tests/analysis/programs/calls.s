; The ways in which 6502 code leaves the beaten track of JSR and RTS.
        .include "guest.inc"
        .zeropage
pointer: .res   2
        .code
.proc main
        jsr     tail_caller
        ldy     #250
:
.repeat 4
        jsr     dispatcher
.endrepeat
        dey
        bne     :-
        jsr     dropped
        jsr     print
        .byte   "abc", 0
        ldx     #3
        jsr     ping
        jsr     patcher
        jsr     last
        halt
.endproc

.proc tail_caller
        nop                     ; 2
        jmp     tail_callee     ; 3
.endproc

.proc tail_callee
        nop                     ; 2
        rts                     ; 6
.endproc

.proc dispatcher
        lda     #>(dispatched - 1) ; 2
        pha                     ; 3
        lda     #<(dispatched - 1) ; 2
        pha                     ; 3
        rts                     ; 6
.endproc

.proc dispatched
        rts                     ; 6
.endproc

.proc dropped
        jsr     dropper         ; 6
        brk
.endproc

.proc dropper
        pla                     ; 4
        pla                     ; 4
        rts                     ; 6
.endproc

.proc print
        pla                     ; 4
        sta     pointer         ; 3
        pla                     ; 4
        sta     pointer+1       ; 3
next:   inc     pointer         ; 5
        lda     (pointer)       ; 5
        beq     done            ; 2, or 3
        jmp     next            ; 3
done:   inc     pointer         ; 5
        jmp     (pointer)       ; 6: 14 + 3 * 15 + 13 + 11 = 83
.endproc

.proc ping                      ; 2 + 2 + 6 + 6, or 2 + 3 + 6 the last time
        dex
        bmi     :+
        jsr     pong
:       rts
.endproc

.proc pong                      ; 6 + 6 + 6
        jsr     ping
        jsr     leaf
        rts
.endproc

.proc leaf
        rts
.endproc

.proc patcher
        jsr     patched
        poke    patched, $E8    ; INX
        jsr     patched
        rts
.endproc

.proc patched
        nop
        rts
.endproc

.proc last
        rts
.endproc
