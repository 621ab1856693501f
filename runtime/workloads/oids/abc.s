; Reads two voices in ABC notation, a note at a time.
;
; It knows notes and rests, accidentals (which last to the end of the bar), octave marks, lengths of
; one digit and `/`, bar lines, repeats, and the tempo in Q:. It skips other header fields, and so
; takes the unit to be an eighth and the key to have no signature. At its end a text starts again.

        .export abc_begin, abc_next, abc_tempo

NEWLINE  = 10
MIDDLE_C = 36                   ; semitones above the lowest C
REST     = $80
LETTERS  = 7

        .rodata
semitones: .byte 9, 11, 0, 2, 4, 5, 7

        .zeropage
text:   .res    2

        .data
abc_tempo: .byte 120

        .bss
; By voice.
first_low:   .res 2
first_high:  .res 2
next_low:    .res 2
next_high:   .res 2
repeat_low:  .res 2
repeat_high: .res 2
repeated:    .res 2
accidentals: .res 2 * LETTERS   ; by letter, then voice

sign:   .res    1               ; of the note being read: 0 none, 1 flat, 2 natural, 3 sharp
pitch:  .res    1

        .code

; Gives voice X the text at A/Y, which starts with a newline and ends with 0.
.proc abc_begin
        sta     first_low,x
        sta     next_low,x
        tya
        sta     first_high,x
        sta     next_high,x
        stz     repeated,x
.endproc

.proc forget_accidentals
    .repeat ::LETTERS, letter
        stz     accidentals + 2 * letter,x
    .endrepeat
        rts
.endproc

; Out: A = voice X's next note in semitones, or negative for a rest; Y = its length in sixteenths.
.proc abc_next
        lda     next_low,x
        sta     text
        lda     next_high,x
        sta     text+1
        stz     sign
@read:  jsr     take
        jsr     interpret
        bcc     @read
        jsr     read_marks
        lda     text
        sta     next_low,x
        lda     text+1
        sta     next_high,x
        lda     pitch
        rts
.endproc

.proc take
        lda     (text)
        inc     text
        bne     @done
        inc     text+1
@done:  rts
.endproc

; Acts on character A. Out: carry set if it is a note or a rest, which is then in `pitch`.
.proc interpret
        ldy     #REST
        cmp     #'z'
        beq     @rest
        cmp     #'|'
        beq     bar_line
        cmp     #':'
        beq     repeat_sign
        cmp     #NEWLINE
        beq     new_line
        ldy     #1
        cmp     #'_'
        beq     @sign
        iny
        cmp     #'='
        beq     @sign
        iny
        cmp     #'^'
        beq     @sign
        cmp     #'A'
        bcs     note
        tay
        bne     @done                   ; a space
        lda     first_low,x
        sta     text
        lda     first_high,x
        sta     text+1
        rts
@sign:  sty     sign
        clc
@done:  rts
@rest:  sty     pitch
        rts
.endproc

.proc bar_line
        jsr     forget_accidentals
        lda     (text)
        cmp     #':'
        bne     @done
        jsr     take
        lda     text
        sta     repeat_low,x
        lda     text+1
        sta     repeat_high,x
@done:  clc
        rts
.endproc

.proc repeat_sign
        lda     repeated,x
        eor     #1
        sta     repeated,x
        beq     bar_line
        lda     repeat_low,x
        sta     text
        lda     repeat_high,x
        sta     text+1
        bra     bar_line
.endproc

new_line:
        jmp     skip_field

; In: A = a letter, in either case.
.proc note
        pha
        and     #$1F
        dec
        tay
        lda     semitones,y
        sta     pitch
        tya
        cpx     #1
        rol
        tay
        lda     sign
        beq     @as_before
        dec
        dec
        sta     accidentals,y
@as_before:
        pla
        cmp     #'a'
        lda     #MIDDLE_C
        bcc     @add
        lda     #MIDDLE_C + 12
@add:   clc
        adc     accidentals,y
        clc
        adc     pitch
        sta     pitch
        sec
        rts
.endproc

; If the line is a field such as "T:Title", skips it. The last number of "Q:1/4=120" is the tempo.
.proc skip_field
        lda     (text)
        cmp     #'|'
        beq     @done
        pha
        ldy     #1
        lda     (text),y
        ply
        cmp     #':'
        bne     @done
@reset: stz     pitch
@each:  lda     (text)
        cmp     #NEWLINE
        beq     @end
        jsr     take
        eor     #'0'
        cmp     #10
        bcs     @reset
        pha
        lda     pitch
        asl
        asl
        adc     pitch
        asl
        sta     pitch
        pla
        adc     pitch
        sta     pitch
        bra     @each
@end:   lda     text                    ; the next time round need not read the header
        sta     first_low,x
        lda     text+1
        sta     first_high,x
        cpy     #'Q'
        bne     @done
        lda     pitch
        sta     abc_tempo
@done:  clc
        rts
.endproc

; Reads what follows a note's letter. Out: Y = its length in sixteenths.
.proc read_marks
        ldy     #2
@each:  lda     (text)
        cmp     #','
        beq     @lower
        cmp     #$27                    ; an apostrophe
        beq     @higher
        cmp     #'/'
        beq     @halve
        eor     #'0'
        cmp     #10
        bcs     @done
        asl
        bra     @length
@halve: tya
        lsr
@length:
        tay
        bra     @next
@lower: lda     #<-12
        bra     @octave
@higher:
        lda     #12
@octave:
        clc
        adc     pitch
        sta     pitch
@next:  jsr     take
        bra     @each
@done:  rts
.endproc
