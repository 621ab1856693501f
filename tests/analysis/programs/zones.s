; Three calls that take 6, 11 and 16 cycles from `entry` to `worked`, and one that leaves early. Then
; the handler of a BRK hands over to the main code.
.include "guest.inc"

        poke_word $FFFE, handler
        ldx     #0
        jsr     work
        ldx     #1
        jsr     work
        ldx     #$80
        jsr     early
        ldx     #2
        jsr     work
asked:  brk                     ; 7
        nop
served: inc     count           ; 6
        poke    count, 1        ; no change
        poke    count+1, $20
        halt

early:  sec
        bcs     entry
work:   clc
entry:  bcs     leave           ; 2
again:  dex                     ; 2
        bpl     again           ; 3, or 2 the last time
worked: nop
leave:  rts

handler:
        nop                     ; 2
raised: stz     count           ; 4
        rti                     ; 6

count:  .word   $1005
