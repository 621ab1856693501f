; Drawing. Suzy works only while the CPU sleeps, and any interrupt wakes it. Other threads may then
; run for as long as they like: the lock keeps them from her registers, and she goes on afterwards.

        .include "private.inc"

; Draws the chain of sprites at AX. Returns a status. Clobbers A, X and Y.
.proc qp_draw
        ldy     #<SCBNEXTL
        jsr     lock_and_set
        bne     done
        lda     #1
        sta     SPRGO
        stz     SDONEACK
sleep:  stz     CPUSLEEP
        lda     SPRSYS
        .assert SPRITES_BUSY = 1, error
        lsr     a
        bcs     sleep
        stz     SDONEACK
unlock: suzy    jmp, qp_unlock
done:   rts
.endproc

; Makes Suzy draw into the buffer at AX. Returns a status. Clobbers A, X and Y.
.proc qp_draw_buffer
        ldy     #<VIDBASL
        jsr     lock_and_set
        beq     qp_draw::unlock
        rts
.endproc

; Takes the lock and writes AX to Suzy's register Y. Returns a status.
.proc lock_and_set
        phx
        pha
        phy
        suzy    jsr, qp_lock
        plx
        tay
        bne     refused
        pla
        sta     TMPADRL,x
        pla
        sta     TMPADRH,x
        tya
        rts

refused:
        pla
        pla
        tya
        rts
.endproc
