; Waits for the vertical blank by reading the line counter, as many demos do.

        .include "lynx.inc"
        .export _main

        .code
.proc _main
        sei
blank:  lda TIM2CNT
        bne blank
        inc RBCOLMAP
picture:
        lda TIM2CNT
        beq picture
        bra blank
.endproc
