; The music thread. It reads how late each beat is from the timer that called for it.

        .include "lynx.inc"
        .include "qp_thread.inc"
        .export _music_thread, _beat, _beats, _worst_delay

BACKUP = 129                            ; of QP_HZ(240)

        .bss
_beats: .res    2
_worst_delay: .res 1                    ; in counts of 32 us
_beat:  .tag    QpSemaphore

        .rodata
_music_thread:
        qp_thread 2, music, QP_URGENT, 32

        .code

.proc music
        lda     #<_beat
        ldx     #>_beat
        jsr     qp_wait
        lda     #BACKUP
        sec
        sbc     TIM7CNT
        ldx     _beat + QpSemaphore::count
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
