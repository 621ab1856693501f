; Turns bytes received on ComLynx into jobs. The game sets up the UART.

        .include "qp_queue.inc"
        .include "lynx.inc"

        .export _qp_comlynx_listen := qp_comlynx_listen, _qp_comlynx_poll := qp_comlynx_poll

        .bss
listener: .res  2

        .code

; In: AX = the job to post for each byte, or 0 to leave the UART alone.
; Stack 2. Not for interrupts. 20 cycles.
.proc qp_comlynx_listen
        sta     listener
        stx     listener+1
        rts
.endproc

; Posts a received byte, with SERCTL as the high byte. With a full queue it stays in the UART.
; Clobbers A, X, Y. Stack 8. Not for interrupts. 19 cycles with no listener, 25 with no byte.
.proc qp_comlynx_poll
        lda     listener+1
        beq     @done
        bit     SERCTL
        bvc     @done
        php
        sei
        ldy     qp_queue_tail
        lda     qp_queue_next,y
        cmp     qp_queue_head
        beq     @full
        ldx     SERCTL
        lda     SERDAT
        qp_post listener
@full:  plp
@done:  rts
.endproc
