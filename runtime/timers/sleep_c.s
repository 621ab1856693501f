; Sleep and spawn for C jobs. What the job has on both stacks, and its register variables, are
; copied out and later back, so a job may sleep at any depth of calls.

        .include "timers.inc"

        .export _qp_job_sleep, _qp_job_spawn
        .import _qp_sleep_stacks, _qp_sleep_stacks_end, qp_job_loop, addysp, subysp
        .constructor qp_sleep_init

SHARE = (_qp_sleep_stacks_end - _qp_sleep_stacks) / (SLEEPERS + (SLEEPERS = 0))

        .assert SHARE >= 0 && SHARE < 256, lderror, "QP_SLEEP_BYTES: at most 255 for each sleeper"

c_bytes   = kept {0}
all_bytes = kept {1}

        .bss
; Where the two stacks stand as a job begins. `base_c` is 0 outside the loop.
base_s: .res    1
base_c: .res    2

        .segment "ONCE"
.proc qp_sleep_init
        lda     #<qp_job_loop_c
        sta     qp_run+1
        lda     #>qp_job_loop_c
        sta     qp_run+2
        rts
.endproc

        .code

; Runs the loop, noting where its jobs' stacks begin. A job that sleeps leaves the register
; variables changed, so they are kept here too.
.proc qp_job_loop_c
        ldx     #regbanksize - 1
@save:  lda     regbank,x
        pha
        dex
        bpl     @save
    .repeat 3, n
        lda     base_s+n
        pha
    .endrepeat
        lda     qp_c_sp
        sta     base_c
        lda     qp_c_sp+1
        sta     base_c+1
        tsx
        txa
        sec
        sbc     #4                      ; the return addresses into this routine and into the loop
        sta     base_s
        jsr     qp_job_loop
        tay
    .repeat 3, n
        pla
        sta     base_s+2-n
    .endrepeat
.endproc

; Pulls the register variables, and returns Y.
.proc restore
        ldx     #0
@pull:  pla
        sta     regbank,x
        inx
        cpx     #regbanksize
        bne     @pull
        tya
        ldx     #0
        rts
.endproc

; qp_status qp_job_sleep(unsigned ticks), and qp_job_spawn
_qp_job_sleep:
        clc
        bra     park
_qp_job_spawn:
        sec
.proc park
        ror     tmp1
        sta     ptr2
        stx     ptr2+1
        ldx     #regbanksize - 1
@save:  lda     regbank,x
        pha
        dex
        bpl     @save
        tsx
        stx     tmp2

        ldy     #QP_INVALID
        lda     base_c+1
        beq     restore
        ldy     #QP_FULL
        jsr     qp_sleeper_find
        bcs     restore
        ldy     #QP_NO_MEMORY
        sec
        lda     base_c
        sbc     qp_c_sp
        sta     c_bytes,x
        lda     base_c+1
        sbc     qp_c_sp+1
        bne     restore
        lda     base_s
        sbc     tmp2
        clc
        adc     c_bytes,x
        bcs     restore
        sta     all_bytes,x
        lda     #<SHARE
        cmp     all_bytes,x
        bcc     restore

        jsr     point_at_share
        ldy     #0
        bra     @more_c
@copy:  lda     (qp_c_sp),y
        sta     (ptr1),y
        iny
@more_c:
        cpy     tmp3
        bne     @copy
        jsr     addysp
        ldy     tmp3
@pull:  pla
        sta     (ptr1),y
        iny
        cpy     tmp4
        bne     @pull

        lda     tmp1
        sta     repeats,x
        lda     #<qp_job_resume_c
        sta     job_low,x
        lda     #>qp_job_resume_c
        sta     job_high,x
        lda     ptr2
        ldy     ptr2+1
        jmp     qp_sleeper_start
.endproc

.proc qp_job_resume_c
        jsr     qp_sleeper_wake
        bcs     stale
        jsr     point_at_share
        ldy     tmp3
        jsr     subysp
        ldy     tmp4
@push:  dey
        lda     (ptr1),y
        pha
        cpy     tmp3
        bne     @push
        bra     @more_c
@copy:  dey
        lda     (ptr1),y
        sta     (qp_c_sp),y
@more_c:
        tya
        bne     @copy
@pull:  pla
        sta     regbank,y
        iny
        cpy     #regbanksize
        bne     @pull
        lda     #QP_OK
        tax
enter:  rts
stale:  rts

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_job_resume_c
        qp_mark QP_MARK_CALL, enter
        qp_marks_end
.endproc

; Out: ptr1 = sleeper X's share, tmp3 = the bytes in it from the C stack, tmp4 = all of them.
.proc point_at_share
        lda     c_bytes,x
        sta     tmp3
        lda     all_bytes,x
        sta     tmp4
        phx
        lda     #<_qp_sleep_stacks
        ldy     #>_qp_sleep_stacks
@each:  cpx     #<NUMBERED
        beq     @found
        dex
        clc
        adc     #<SHARE
        bcc     @each
        iny
        bra     @each
@found: sta     ptr1
        sty     ptr1+1
        plx
        rts
.endproc
