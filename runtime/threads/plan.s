; Works out beforehand who follows whom, so that a switch need not search.

        .include "private.inc"

; Sets qp_rota, qp_successor and qp_heir from the classes. Clobbers A, X and Y.
.proc qp_plan
        ldx     #QP_THREADS
        ldy     #0
lowest: lda     qp_class,x              ; Y becomes the lowest normal thread
        .assert QP_NORMAL = 1, error
        dec     a
        bne     :+
        txa
        tay
:       dex
        bne     lowest

        ldx     #QP_THREADS
each:   lda     qp_class,x
        dec     a
        beq     normal
        lda     #0
        bra     store
normal: tya
        phx
        ply
store:  sta     qp_rota,x
        sta     qp_successor,x
        sta     qp_heir,x
        dex
        bne     each

        ; The only normal thread leaves the processor to a background one.
        tya
        beq     done
        cmp     qp_rota,y
        bne     done
        lda     #QP_BACKGROUND
find:   inx
        cmp     qp_class,x
        beq     found
        cpx     #QP_THREADS
        bne     find
done:   rts
found:  txa
        sta     qp_heir,y
        rts
.endproc
