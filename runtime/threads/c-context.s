; C threads. The owner's values stay in cc65's zero page while assembly threads run, and change
; places only when another C thread resumes. Interrupts are served during the copying, on the stack
; of that thread, and only switching is held off.

        .include "c-context.inc"

.macro save_cell cell, operand
        lda     cell
        sta     operand,y
.endmacro

        .data

; These two stand in for the ends of a switch.
.proc qp_c_resume_call
        ldy     qp_current
        ldx     qp_c_entry,y
        bmi     all
        beq     go
        bit     qp_rank                 ; sets V
        .assert ABSENT & $40, error
::was_lean := *
        txa
        eor     #C_LEAN
        sta     qp_c_entry,y
        bra     qp_c_switch
all:    bit     qp_rank
        cpy     qp_c_owner
        bne     qp_c_switch
go:     stz     qp_c_lean
        resume_call
.endproc

not_all:
        clv
        bne     was_lean
stay:   resume_full_frame

; Thread A is in a call that needs only the kept cells, but it may not be the owner.
maybe_lean:
        stz     qp_c_lean
        cmp     qp_c_owner
        bne     save_all
        sty     qp_c_owner
        tay
        lda     qp_c_entry,y
        beq     :+                      ; it no longer uses the zero page
        eor     #C_LEAN
        sta     qp_c_entry,y
:       ldy     qp_c_offset
        jmp     save_kept

.proc qp_c_resume_full
        ldy     qp_current
        ldx     qp_c_entry,y
        bpl     not_all
        cpy     qp_c_owner
        beq     stay
        clv
.endproc

; Brings in thread Y, by its entry in X. V is set if it stopped in a call.
qp_c_switch:
        dec     qp_hold
        cli
        lda     qp_c_lean
        bne     maybe_lean
save_all:
        sty     qp_c_owner
qp_c_offset = * + 1
        ldy     #0
        each_first_cell save_cell, 0
        each_spare_cell save_cell, 0
save_kept:
        each_kept_cell save_cell, 0
        jmp     (restorers - C_ALL,x)

.proc qp_c_switched
        sta     qp_c_offset
        sei
        stz     qp_hold
        lda     qp_due
        bne     due
        bvs     called
        resume_full_frame
called: resume_call
due:    jmp     qp_run_due
.endproc

qp_c_first:
        .code
qp_c_second:
        context qp_c_context1, QP_MAIN

        .rodata

; Indexed by a value of qp_c_entry. Only the entries for halves that are linked are used.
        .assert C_ALL ^ C_LEAN = C_ALL - 2 * QP_THREADS, error
    .repeat QP_THREADS, t
        .addr   qp_c_second + KEPT_START + t * HALF_BYTES
    .endrepeat
restorers:
    .repeat QP_THREADS, t
        .addr   qp_c_first + t * HALF_BYTES
    .endrepeat
