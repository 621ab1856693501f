; The queue's ring: three tables with two bytes a slot.
;
; The loop enters a job through `jmp (slot)`, which leaves A and X free for the argument. So a slot
; is known by the low byte of its address in the table of jobs, and that table must lie in one
; page. Of two adjacent tables at least one does, and the linker picks it.
;
; The head is the slot of the job that runs or ran last, and the tail is a spare one. The jobs
; between them wait.

        .include "qp_queue.inc"

        .import _qp_queue_first, _qp_queue_rest
        .exportzp qp_queue_enter
        .constructor qp_queue_init, 20

SIZE    = _qp_queue_rest - _qp_queue_first
CROSSES = >_qp_queue_first <> >(_qp_queue_rest - 1)
JOBS    = _qp_queue_first + CROSSES * SIZE
NEXT    = _qp_queue_first + (1 - CROSSES) * 2 * SIZE

        .assert SIZE >= 6 && SIZE <= 2 * (QP_QUEUE_MAX + 2), lderror, "a queue holds 1 to 62 jobs"

qp_queue_jobs      = JOBS - <JOBS
qp_queue_arguments = JOBS + SIZE - <JOBS
qp_queue_next      = NEXT - <JOBS

OPCODE_JMP_INDIRECT = $6C

        .zeropage
qp_queue_enter: .res 1          ; these three bytes are the `jmp (slot)`
qp_queue_head:  .res 2
qp_queue_tail:  .res 1

        .segment "ONCE"
.proc qp_queue_init
        lda     #OPCODE_JMP_INDIRECT
        sta     qp_queue_enter
        lda     #>JOBS
        sta     qp_queue_head+1
        lda     #<JOBS
        sta     qp_queue_tail
        ldy     #<(JOBS + SIZE - 2)
        sty     qp_queue_head
@link:  sta     qp_queue_next,y
        tya
        dey
        dey
        cmp     #<JOBS
        bne     @link
        rts
.endproc
