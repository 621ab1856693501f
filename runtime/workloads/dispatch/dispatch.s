; The cost of dispatch: one loop runs 1,000 jobs, each posted by the one before.

        .include "qp_queue.inc"
        .include "../verdict.inc"

        .export _main

JOBS = 1000

        qp_queue 4
        qp_idle

        .bss
count:  .res    2

        .code
.proc _main
        lda     #0
        tax
        qp_post #relay
        jsr     qp_run
        expect_word count, JOBS, "the loop ended early"
        pass
.endproc

; In: AX = the number of jobs before this one.
.proc relay
        cpx     count+1
        bne     @check
        cmp     count
@check: fail_unless_equal "a job had the wrong argument"
        inc     count
        bne     @counted
        inc     count+1
@counted:
        lda     count
        ldx     count+1
        cmp     #<JOBS
        bne     @again
        cpx     #>JOBS
        bne     @again
        jmp     qp_exit
@again: qp_post #relay
        rts
.endproc
