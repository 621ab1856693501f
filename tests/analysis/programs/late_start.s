; With a period of 122, an interrupt comes between the dispatch and the job.
        .include "guest.inc"
        poke_word $FFFE, handler ; 12
        cli                     ; 2
        spend   101
post:   nop                     ; 2: 117
dispatch:
        jsr     job             ; 6
        halt

job:    rts
handler:
        rti                     ; 13
