        .include "private.inc"

; Declares that the calling thread no longer uses cc65's zero page. Clobbers A and X.
.proc qp_thread_plain
        jsr     qp_thread_self
        tax
        lda     qp_kind,x
        and     #<~USES_C
        sta     qp_kind,x
        stz     qp_c_entry,x
        rts
.endproc
