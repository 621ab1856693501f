; A routine of 1,000 cycles, with interrupts of 33.
        .include "guest.inc"
        poke_word $FFFE, handler
        cli
        jsr     routine
        sei
done:   halt

.proc routine
        spend   986
.repeat 4
        nop
.endrepeat
        rts
.endproc

.proc handler                   ; 7
.repeat 10
        nop
.endrepeat
        rti                     ; 6
.endproc
