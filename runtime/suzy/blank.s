; Waiting for the vertical blank. This is a watcher, which leaves the source's handler to the game
; and runs after cc65's interruptors, such as TGI's.

        .include "private.inc"

        .export _qp_swap := qp_swap
        .constructor qp_blank_init

        .segment "ONCE"

.proc qp_blank_init
        php
        sei
        watch_blank qp_blank, exit
        plp
        rts
.endproc

        .data                           ; its variables are its own operands

.proc qp_blank
::buffer_high = * + 1                   ; of the buffer to show, or 0 if there is none
        lda     #0
        beq     shown
        pha
::buffer_low = * + 1
        lda     #0
        sta     DISPADRL
        pla
        sta     DISPADRH
        stz     buffer_high
::waiter = * + 1
shown:  lda     #0
        beq     done
        phx
        phy
        stz     waiter
next:   tax
        jsr     qp_wake
        lda     qp_link,x
        bne     next
        ply
        plx
done:   lda     #VBL_INTERRUPT
.endproc
exit:   jmp     qp_irq_return

        .code

; Shows the buffer at AX from the next vertical blank. Keeps the registers.
.proc qp_swap
        php
        sei
        sta     buffer_low
        stx     buffer_high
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
        lda     buffer_high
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
