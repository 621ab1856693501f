; Suzy's multiplier and divider. They share registers with the sprite engine, so a thread has her
; lock from a start until its collect. Other threads keep running meanwhile.

        .include "private.inc"

; Starts to multiply the QpMultiply at AX. Returns a status. Clobbers A, X and Y.
.proc qp_multiply_start
        jsr     qp_suzy_claim
        bcs     refused
        enter_with_object
        ldy     #0
        ldx     #<MATHD
        bra     send
.endproc

; Starts to divide the QpDivide at AX. Returns a status. Clobbers A, X and Y.
.proc qp_divide_start
        jsr     qp_suzy_claim
        bcs     refused
        enter_with_object
        lda     (qp_object)
        sta     MATHP
        ldy     #1
        lda     (qp_object),y
        sta     MATHN
        iny
        ldx     #<MATHH
.endproc

; Copies four bytes to Suzy's registers from X up. The last one starts her.
.proc send
    .repeat 4, i
        lda     (qp_object),y
        sta     TMPADRL + i,x
      .if i < 3
        iny
      .endif
    .endrepeat
        plp
        lda     #QP_OK
.endproc

refused:
        rts

; Each waits for the result and stores its four bytes at AX. Returns a status. Clobbers A, X and Y.
.proc qp_multiply_collect
        ldy     #<MATHH
        bra     collect
.endproc

.proc qp_divide_collect
        ldy     #<MATHD
.endproc

.proc collect
        bit     SPRSYS
        bmi     collect
        enter_with_object
        tya
        tax
        ldy     #0
    .repeat 4, i
        lda     TMPADRL + i,x
        sta     (qp_object),y
      .if i < 3
        iny
      .endif
    .endrepeat
        plp
        jmp     qp_suzy_release
.endproc
