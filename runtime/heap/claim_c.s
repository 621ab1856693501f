; qp_heap_claim() for C.

        .include "heap.inc"
        .import popax
        .export _qp_heap_claim

        .code

.proc _qp_heap_claim
        sta     qp_heap_size
        stx     qp_heap_size+1
        jsr     popax
        sta     qp_heap_owner
        stx     qp_heap_owner+1
        ora     qp_heap_owner+1
        beq     ownerless
        jsr     qp_heap_claim
        ldx     #0
        bcs     :+
        txa
:       rts
ownerless:
        jmp     qp_heap_invalid
.endproc
