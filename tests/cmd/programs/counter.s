; Calls `work` PASSES times, and returns STATUS. On a Lynx, cc65 then spins.
        .export _main, work, finished

.ifndef PASSES
PASSES = 3
.endif
.ifndef STATUS
STATUS = 0
.endif

.proc _main
        ldy     #PASSES
again:  jsr     work
        dey
        bne     again
        lda     #STATUS
        ldx     #0
        jmp     finished
.endproc

.proc work                      ; 2 + 2 + 6 = 10 cycles
        nop
        nop
        rts
.endproc

finished:
        rts
