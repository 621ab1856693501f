; The music thread. It reads how late each beat is from the timer that called for it.

        .include "lynx.inc"
        .include "qp_thread.inc"
        .export _music_thread, _beat_handler, _beats, _worst_delay

BACKUP = 129                            ; of QP_HZ(240)

        .bss
_beats: .res    2
_worst_delay: .res 1
beat:   .tag    QpSemaphore

        .rodata
_music_thread:
        qp_thread 2, music, QP_URGENT, 32

        .code

.proc _beat_handler
        lda     #<beat
        ldx     #>beat
        jmp     qp_signal
.endproc

.proc music
        lda     #<beat
        ldx     #>beat
        jsr     qp_wait
        lda     #BACKUP
        sec
        sbc     TIM7CNT
        ldx     beat + QpSemaphore::count
        beq     :+
        lda     #$FF                    ; a whole beat behind
:       cmp     _worst_delay
        bcc     :+
        sta     _worst_delay
:       lda     _beats
        sta     AUD0OUT
        inc     _beats
        bne     music
        inc     _beats + 1
        bra     music
.endproc
