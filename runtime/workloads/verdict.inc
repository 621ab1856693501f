; How a workload reports on its own results.

        .include "qp.inc"

; Unless Z is set, prints `message` and ends the run with exit code 1.
.macro fail_unless_equal message
        .local  @text, @print, @fine
        beq     @fine
        ldx     #0
@print: lda     @text,x
        sta     QP_DEBUG_CHAR
        inx
        cpx     #.strlen(message)
        bne     @print
        lda     #1
        sta     QP_DEBUG_FLUSH
        sta     QP_DEBUG_EXIT
        bra     *
@text:  .byte   message
@fine:
.endmacro

; Fails with `message` unless the word at `address` is `value`.
.macro expect_word address, value, message
        .local  @differs
        lda     address
        cmp     #<(value)
        bne     @differs
        lda     address+1
        cmp     #>(value)
@differs:
        fail_unless_equal message
.endmacro

; Ends the run with exit code 0.
.macro pass
        stz     QP_DEBUG_EXIT
        bra     *
.endmacro
