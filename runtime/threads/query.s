        .include "private.inc"

        .export _qp_thread_self := qp_thread_self
        .export _qp_thread_running := qp_thread_running

; Returns AX = the calling thread's number.
.proc qp_thread_self
        php
        sei
        jsr     qp_fast_end
        lda     qp_current
        ldx     #0
        jmp     qp_fail
.endproc

; Returns AX = 1 if thread A has started and not ended, and 0 otherwise.
.proc qp_thread_running
        dec     a
        cmp     #QP_THREADS
        bcs     :+
        tax
        lda     qp_rank + 1,x
        cmp     #ABSENT
:       ldx     #0
        txa
        rol     a
        eor     #1
        rts
.endproc
