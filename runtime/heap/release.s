; Releasing a block.

        .include "heap.inc"

        .data                   ; patches itself

; Releases the block of the owner at qp_heap_owner, and zeroes the owner, high byte first.
; Fails with QP_NOT_FOUND if that is zero already. In tidy mode it ends as qp_heap_tidy does.
; Cycles: 58, or 59 if the owner straddles a page. Stack: 2.
.proc qp_heap_release
        ldy     #1
        lda     (qp_heap_owner),y
        beq     nothing
        dec     a
        sta     mark+2
        lda     #0
        sta     (qp_heap_owner),y
        lda     (qp_heap_owner)
        tax
        lda     #RELEASED
mark:   sta     a:256 - .sizeof(plain) + plain::owner + 1,x
        lda     #QP_OK
        sta     (qp_heap_owner)
        clc
::qp_heap_released:
        rts                     ; JMP in tidy mode
        .addr   qp_heap_compact
nothing:
        jmp     qp_heap_not_found
.endproc
