; qp_load_at for any id.

        .include "assets.inc"
        .import popax
        .export _qp_load_at_wide

        .code

.proc _qp_load_at_wide
        pha
        phx
        jsr     popax
        jmp     qp_load_to_pushed
.endproc

; As qp_load_at, with the id's high byte on the stack. It stays there.
.proc qp_load_at_wide
        pha
        phx
        tsx
        lda     $0100 + 5,x     ; past the address and the return address
        tax
        tya
        jmp     qp_load_to_pushed
.endproc
