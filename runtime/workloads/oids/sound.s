; The urgent thread, woken 240 times a second. Channels 0 and 1 play the tune, 2 and 3 the effects.
; It is in assembly, so switching to it saves nothing of C's.

        .include "qp_thread.inc"
        .include "lynx.inc"

        .export _sound_start, _sound_play, _sound_tune, _sound_muted
        .import abc_begin, abc_next, abc_tempo, tunes

.define RATE 240

TIMER    = 1
CHANNELS = 4
RUN      = $18                  ; count and reload

; A sixteenth note passes each time the tempo, in quarter notes a minute, adds up to this.
SIXTEENTH = RATE * 60 / 4

        .rodata
thread: qp_thread 2, music, QP_URGENT, 48

; By semitone from C: the timer's backup value. Its clock sets the octave.
pitches: .byte  238, 224, 212, 200, 189, 178, 168, 158, 149, 141, 133, 126
voice_volume: .byte 18, 22

; By effect, in the order of the SOUND_ bits.
;                     shot thrust crack  boom   gem  jump  mine  life
effect_channel: .byte    2,    3,    3,    3,    2,    2,    2,    2
effect_taps:    .byte  $01,  $B4,  $B4,  $B4,  $01,  $01,  $05,  $01
effect_clock:   .byte    2,    4,    2,    3,    1,    3,    3,    1
effect_pitch:   .byte   60,   90,   50,   70,  250,  240,   70,  200
effect_slide:   .byte   18,    0,   12,    3, <-14,  <-9,  <-2,  <-4
effect_volume:  .byte   20,   10,   44,   64,   34,   26,   28,   40
effect_fade:    .byte    2,    2,    3,    2,    2,    1,    1,    1

        .data
; By channel. A volume falls by `fade`, and the pitch moves by `slide`, 60 times a second.
fade:   .byte   1, 2, 0, 0

        .bss
slide:    .res  CHANNELS
volume:   .res  CHANNELS
wait:     .res  2               ; by voice: sixteenths until its next note
beat:     .res  2
turn:     .res  1
requests: .res  1
new_tune: .res  1               ; its number plus one
tick:     .tag  QpSemaphore
_sound_muted: .res 1

        .code

.proc _sound_start
        stz     MSTEREO
        lda     #<thread
        ldx     #>thread
        jsr     qp_thread_start
        ldy     #TIMER
        lda     #<tick
        ldx     #>tick
        jsr     qp_irq_signal
        ldy     #TIMER
        qp_load_rate RATE
        jmp     qp_irq_timer
.endproc

; void sound_play(unsigned char effects)
.proc _sound_play
        ldx     _sound_muted
        bne     @done
        tsb     requests
@done:  rts
.endproc

; void sound_tune(unsigned char tune)
.proc _sound_tune
        inc
        sta     new_tune
        rts
.endproc

.proc music
@tick:  lda     #<tick
        ldx     #>tick
        jsr     qp_wait
        lda     new_tune
        beq     @playing
        jsr     begin_tune
@playing:
        jsr     keep_time
        lda     requests
        beq     @shape
        jsr     start_effects
@shape: jsr     shape_one_channel
        bra     @tick
.endproc

.proc begin_tune
        stz     new_tune
        asl
        asl
        tay
        ldx     #0
        jsr     @voice
        ldx     #1
        iny
        iny
@voice: stz     wait,x
        phy
        lda     tunes-3,y
        pha
        lda     tunes-4,y
        ply
        jsr     abc_begin
        ply
        rts
.endproc

.proc keep_time
        sec
        lda     beat
        sbc     abc_tempo
        sta     beat
        bcs     done
        dec     beat+1
        bpl     done
        adc     #<SIXTEENTH
        sta     beat
        lda     beat+1
        adc     #>SIXTEENTH
        sta     beat+1
        ldx     #0
        jsr     advance_voice
        ldx     #1
        bra     advance_voice
done:   rts
.endproc

; In: X = the voice, which is also its channel.
.proc advance_voice
        dec     wait,x
        bpl     @done
        jsr     abc_next
        dey
        pha
        tya
        sta     wait,x
        pla
        bmi     @done                   ; a rest
        ldy     #7                      ; the lowest octave has clock 6
@octave:
        dey
        sec
        sbc     #12
        bcs     @octave
        phy
        tay
        lda     voice_volume,x
        sta     volume,x
        lda     pitches+12-256,y
        pha
        jsr     registers_of
        pla
        plx
        sta     AUD0BKUP,y
        lda     #$01                    ; a square wave
        bra     sound_channel
@done:  rts
.endproc

; In: Y = a channel's registers, A = its taps, X = its clock.
.proc sound_channel
        sta     AUD0FEED,y
        txa
        ora     #RUN
        sta     AUD0CTLA,y
        rts
.endproc

; In: X = a channel. Sets its volume. Out: Y = the offset of its registers.
.proc registers_of
        txa
        asl
        asl
        asl
        tay
        lda     volume,x
        sta     AUD0VOL,y
        rts
.endproc

; An effect takes over its channel, unless something louder is playing there.
.proc start_effects
        ldy     #0
@each:  lsr     requests
        bcc     @next
        ldx     effect_channel,y
        lda     effect_volume,y
        cmp     volume,x
        bcc     @next
        phy
        sta     volume,x
        lda     effect_fade,y
        sta     fade,x
        lda     effect_slide,y
        sta     slide,x
        lda     effect_clock,y
        pha
        lda     effect_taps,y
        pha
        lda     effect_pitch,y
        pha
        jsr     registers_of
        pla
        sta     AUD0BKUP,y
        pla
        plx
        jsr     sound_channel
        ply
@next:  iny
        lda     requests
        bne     @each
        rts
.endproc

; The channels take turns.
.proc shape_one_channel
        lda     turn
        inc
        and     #CHANNELS - 1
        sta     turn
        tax
        lda     volume,x
        beq     @done
        sec
        sbc     fade,x
        bcs     @faded
        lda     #0
@faded: sta     volume,x
        jsr     registers_of
        lda     AUD0BKUP,y
        clc
        adc     slide,x
        sta     AUD0BKUP,y
@done:  rts
.endproc
