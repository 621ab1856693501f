; An interruptor for timer 7 that clears the I flag for a millisecond, as some music drivers do.

        .include "lynx.inc"
        .export _nested, _nest_depth
        .interruptor nester

        .bss
_nested:     .res 1
_nest_depth: .res 1

        .code

.proc nester
        lda     INTSET
        and     #TIMER7_INTERRUPT
        beq     done
        sta     _nested
        inc     _nest_depth
        cli
        ldx     #0
delay:  nop
        nop
        nop
        dex
        bne     delay
        sei
        dec     _nest_depth
done:   clc
        rts
.endproc
