; Drawing. Suzy works only while the CPU sleeps, and any interrupt wakes it. Other threads may then
; run for as long as they like: the lock keeps them from her registers, and she goes on afterwards.

        .include "private.inc"

; Draws the chain of sprites at AX. Returns a status. Clobbers A, X and Y.
.proc qp_draw
        jsr     qp_suzy_claim
        bcs     refused
        sta     SCBNEXTL
        stx     SCBNEXTH
        run_sprites
        jmp     qp_suzy_release
.endproc

; Makes Suzy draw into the buffer at AX. Returns a status. Clobbers A, X and Y.
.proc qp_draw_buffer
        jsr     qp_suzy_claim
        bcs     refused
        sta     VIDBASL
        stx     VIDBASH
        jmp     qp_suzy_release
.endproc

refused:
        rts
