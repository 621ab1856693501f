; Two overlays at one address, alike but for an operand, that take 100 and 300 cycles.
        .include "guest.inc"
        .import __FIRST_LOAD__, __SECOND_LOAD__, __FIRST_RUN__, __FIRST_SIZE__

.macro run_overlay source
        .local  @copy
        ldx     #0
@copy:  lda     source,x
        sta     __FIRST_RUN__,x
        inx
        cpx     #<__FIRST_SIZE__
        bne     @copy
        jsr     __FIRST_RUN__
.endmacro

        ldy     #3
again:  run_overlay __FIRST_LOAD__
        run_overlay __SECOND_LOAD__
        run_overlay __FIRST_LOAD__
        dey
        bne     again
        halt

.macro body cycles
        spend   (cycles) - 14
.repeat 4
        nop
.endrepeat
        rts
.endmacro

        .segment "FIRST"
.proc menu
        body    100
.endproc

        .segment "SECOND"
.proc level
        body    300
.endproc
