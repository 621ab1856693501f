; Searches that nest, for C.

        .include "objects.inc"
        .import popax
        .export _qp_search_begin, _qp_search_next

qp_this_search = qp_objects_record

        .code

.proc _qp_search_begin
        phx
        pha
        jsr     popax
        phx
        pha
        jsr     popax
        sta     qp_this_search
        stx     qp_this_search+1
        .assert qp_search::first_table = 0 && qp_search::second_table = 2, error
        ldy     #0
:       pla
        sta     (qp_this_search),y
        iny
        cpy     #qp_search::first
        bne     :-
        lda     qp_this_search
        jmp     qp_search_begin
.endproc

.proc _qp_search_next
        jsr     qp_search_next
        ldx     #0
        txa
        bcs     :+
        inc     a
:       rts
.endproc
