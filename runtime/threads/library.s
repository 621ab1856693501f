; The sprintf family for threads: cc65's keeps its state in static variables, so each call takes a
; lock. qp_thread.h gives these the usual names.

        .include "private.inc"
        .import addysp
        .export qp_library_enter, qp_library_leave

; Takes the lock, keeping A, X and Y. If it cannot, it drops Y bytes of arguments and returns -1 to
; its caller's caller.
.proc qp_library_enter
        pha
        phx
        phy
        lda     #<qp_library_lock
        ldx     #>qp_library_lock
        jsr     qp_lock
        ply
        plx
        cmp     #QP_OK + 1
        pla
        bcs     refused
        rts
refused:
        pla
        pla
        lda     #$FF
        tax
        jmp     addysp
.endproc

; Releases the lock, keeping A and X.
.proc qp_library_leave
        pha
        phx
        lda     #<qp_library_lock
        ldx     #>qp_library_lock
        jsr     qp_unlock
        plx
        pla
        rts
.endproc
