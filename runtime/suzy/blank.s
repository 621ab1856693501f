; Waiting for the vertical blank. This is an interruptor, which leaves the source's handler to the
; game and runs after TGI's.

        .include "private.inc"

        .export _qp_swap := qp_swap
        .interruptor qp_blank, 1
        .constructor enable

        .bss
waiter: .res    1
buffer: .res    2                       ; to show; the high byte is 0 if there is none

        .segment "ONCE"

.proc enable
        lda     #$80
        tsb     VTIMCTLA
        rts
.endproc

        .code

.proc qp_blank
        lda     qp_irq_serving
        and     #VBL_INTERRUPT
        beq     done
        ldx     buffer + 1
        beq     next
        lda     buffer
        sta     DISPADRL
        stx     DISPADRH
        stz     buffer + 1
next:   lda     waiter
        beq     done
        tax
        lda     qp_link,x
        sta     waiter
        jsr     qp_wake
        bra     next
done:   clc
        rts
.endproc

; Shows the buffer at AX from the next vertical blank. Keeps the registers.
.proc qp_swap
        php
        sei
        sta     buffer
        stx     buffer + 1
        plp
        rts
.endproc

; Blocks until the next vertical blank. Returns a status. Clobbers A, X and Y.
.proc qp_wait_blank
        php
        sei
block:  point_at waiter
        jmp     qp_block
.endproc

; Blocks until the buffer given to qp_swap is shown. Returns a status. Clobbers A, X and Y.
.proc qp_wait_swap
        php
        sei
        lda     buffer + 1
.endproc

; Reached like qp_block. Waits if the Z flag is clear, and otherwise returns A = 0.
.proc qp_wait_blank_if
        bne     qp_wait_blank::block
        jmp     qp_fail
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_wait_blank
        qp_mark QP_MARK_SCHEDULER, qp_wait_swap
        qp_marks_end
