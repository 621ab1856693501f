; Two rings of job numbers, each with its own post and dispatch. In each of 20 rounds, three jobs go
; through the first and two through the second.
        .include "guest.inc"
        .zeropage
rounds: .res    1
left:   .res    1
        .code
        poke    rounds, 20
round:  lda     #0
        jsr     urgent_post
        lda     #2
        jsr     urgent_post
        lda     #4
        jsr     lazy_post
        lda     #0
        jsr     urgent_post
        lda     #6
        jsr     lazy_post
        poke    left, 3
:       jsr     urgent_serve
        dec     left
        bne     :-
        poke    left, 2
:       jsr     lazy_serve
        dec     left
        bne     :-
        dec     rounds
        bne     round
        halt

.macro ring post, serve, slots
.proc post                      ; 25 without its JSR; 21 from the first store
        ldx     slots + 8
        sta     slots,x
        inx
        txa
        and     #7
        sta     slots + 8
        rts
.endproc

.proc serve                     ; 24
        ldy     slots + 9
        ldx     slots,y
        iny
        tya
        and     #7
        sta     slots + 9
        jmp     (jobs,x)
.endproc
.endmacro

        ring    urgent_post, urgent_serve, $3000
        ring    lazy_post, lazy_serve, $4000

jobs:   .word   job_1, job_2, job_3, job_4
job_1:  rts
job_2:  rts
job_3:  rts
job_4:  rts
