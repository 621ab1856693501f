; How the heap and object workloads end.

        .include "qp.inc"

; Prints `text` and exits with 1 unless the branch `sound` is taken.
.macro expect sound, text
        .local  onward, message, again, done
        sound   onward
        ldx     #0
again:  lda     message,x
        beq     done
        sta     QP_DEBUG_CHAR
        inx
        bra     again
done:   finish  1
message:
        .byte   text, 10, 0
onward:
.endmacro

.macro finish code
        .local  halt
        lda     #1
        sta     QP_DEBUG_FLUSH
        lda     #code
        sta     QP_DEBUG_EXIT
halt:   bra     halt
.endmacro
