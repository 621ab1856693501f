; Linked if the game takes an interest in the buttons. The loop then scans them after each job too,
; so that a queue which never empties cannot make the game deaf.

        .include "qp_controls.inc"

        .import qp_controls_held, qp_controls_table, qp_job_look, qp_job_test
        .export _qp_controls_use := qp_controls_use, _qp_buttons := qp_buttons
        .constructor qp_controls_init

OPCODE_JMP = $4C

qp_buttons := qp_controls_held

        .segment "ONCE"
.proc qp_controls_init
        lda     #OPCODE_JMP
        sta     qp_job_look
        lda     #<qp_controls_look
        sta     qp_job_look+1
        lda     #>qp_controls_look
        sta     qp_job_look+2
        rts
.endproc

        .code

; Stands in for the loop's look at the queue.
.proc qp_controls_look
        jsr     qp_controls_scan
        ldx     qp_queue_head
        ldy     qp_queue_next,x
        jmp     qp_job_test
.endproc

; In: AX = the dispatch table, or 0 for no events. Stack 2. Not for interrupts. 20 cycles.
.proc qp_controls_use
        sta     qp_controls_table
        stx     qp_controls_table+1
        rts
.endproc
