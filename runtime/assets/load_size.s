; An entry's size.

        .include "assets.inc"
        .export _qp_load_size

        .code

; Returns AX = the bytes that entry AX loads. Fails with QP_NOT_FOUND, or as qp_lock does.
; Stack: 14.
.proc qp_load_size
        jsr     qp_cart_open
        bcs     done
        lda     qp_cart_entry + entry::size
        pha
        lda     qp_cart_entry + entry::size + 1
        pha
        lda     #QP_OK
        jsr     qp_cart_close
        plx
        pla
done:   rts
.endproc

.proc _qp_load_size
        jsr     qp_load_size
        bcc     :+
        dex
        txa
:       rts
.endproc
