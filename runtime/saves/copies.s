; An area's two copies, written and read a byte at a time.

        .include "saves.inc"

POLYNOMIAL = $1021

        .zeropage
qp_save_record:  .res 2
qp_save_pointer: .res 2

        .bss
header:                         ; as its cells lie
stamp:    .res 2
qp_save_length: .res 2
crc:      .res 2
        .assert qp_save_length - header = 2 * LENGTH && crc - header = 2 * CHECK, error
left:     .res 2                ; bytes still to come
capacity: .res 2                ; of a copy, in bytes
firsts:   .res 4                ; by copy, 0 or 2: its first cell
copy:     .res 1                ; the one in use
newest:   .res 1                ; the sound one; negative if neither is
serial:   .res 1                ; its number
odd:      .res 1                ; bit 0: `half` holds half a cell
half:     .res 1
outcome:  .res 1

        .code

; Takes the lock, checks the qp_save at AX, and finds its newest sound copy.
.proc open
        jsr     qp_cart_take
        bcs     done
        stx     qp_save_record
        sty     qp_save_record+1
        jsr     measure
        bcc     :+
        jmp     qp_cart_invalid
:       lda     #$FF
        sta     newest
        ldx     #0
        jsr     consider
        ldx     #2
        jsr     consider
        clc
done:   rts
.endproc

; Sets the chip, `firsts` and `capacity`. Carry set if the area does not suit the chip.
.proc measure
        lda     (qp_save_record)
        sta     qp_eeprom_chip
        cmp     #QP_93C86 + 1
        bcs     wrong
        dec     a
        and     qp_eeprom_chip
        beq     :+
wrong:  sec
        rts
:       ldy     #qp_save::bytes + 1
        ldx     #2
halve:  lda     (qp_save_record),y
        lsr     a
        sta     firsts+1,x
        dey
        lda     (qp_save_record),y
        ror     a
        sta     firsts,x
        bcs     done
        dey
        dex
        dex
        bpl     halve

        lda     firsts                  ; the area's last cell, which must be on the chip
        adc     firsts+2
        tay
        lda     firsts+1
        adc     firsts+3
        cpy     #1
        sbc     #0
        dey
        cmp     #4
        bcs     done
        sty     qp_save_pointer
        asl     qp_save_pointer
        rol     a
        asl     qp_save_pointer
        rol     a
        cmp     qp_eeprom_chip
        bcs     done

        sec
        lda     firsts+2
        sbc     #QP_SAVE_OVERHEAD
        sta     capacity
        lda     firsts+3
        sbc     #0
        sta     capacity+1
        bcc     wrong
        lsr     firsts+3
        ror     firsts+2
        bcs     done
        add16   firsts+2, firsts+2, firsts
done:   rts
.endproc

; Makes copy X the newest if it is sound, and newer than any other.
.proc consider
        stx     copy
        lda     #STAMP
        jsr     read_cell
        sta     stamp
        txa
        eor     stamp
        inc     a
        bne     done
        jsr     rewind
        bcs     done
each:   jsr     qp_save_count_down
        bcc     check
        jsr     qp_restore_get
        bra     each
check:  jsr     mix_header
        lda     #CHECK
        jsr     read_cell
        cmp     crc
        bne     done
        cpx     crc+1
        bne     done
        lda     stamp
        bit     newest
        bmi     best
        cmp     serial
        bmi     done
best:   sta     serial
        lda     copy
        sta     newest
done:   rts
.endproc

; Reads the copy's length, and goes to its first byte. Carry set if the length is too great.
.proc rewind
        lda     #LENGTH
        jsr     read_cell
        sta     qp_save_length
        stx     qp_save_length+1
.endproc

.proc start_payload
        lda     #PAYLOAD - 1
        jsr     go_to
        stz     odd
        lda     #$FF
        sta     crc
        sta     crc+1
        lda     qp_save_length
        sta     left
        clc
        sbc     capacity
        lda     qp_save_length+1
        sta     left+1
        sbc     capacity+1
        rts
.endproc

; Carry clear if no byte is left; otherwise counts one. Keeps X and Y.
.proc qp_save_count_down
        clc
        lda     left
        bne     :+
        lda     left+1
        beq     done
        dec     left+1
:       dec     left
        sec
done:   rts
.endproc

; Opens the qp_save at AX for qp_restore_get, and sets qp_save_length. Fails with QP_NOT_FOUND.
.proc qp_restore_begin
        jsr     open
        bcs     done
        lda     newest
        bpl     :+
        lda     #QP_NOT_FOUND
        jmp     qp_cart_close
:       sta     copy
        jmp     rewind
done:   rts
.endproc

; Returns A = the next byte.
.proc qp_restore_get
        lda     half
        lsr     odd
        bcs     mix
        inc     odd
        jsr     next_cell
        jsr     qp_eeprom_read
        stx     half
.endproc

; Adds A to the CRC, and keeps it.
.proc mix
        pha
        eor     crc+1
        ldx     #8
each:   asl     crc
        rol     a
        bcc     :+
        eor     #>POLYNOMIAL
        tay
        lda     crc
        eor     #<POLYNOMIAL
        sta     crc
        tya
:       dex
        bne     each
        sta     crc+1
        pla
        rts
.endproc

.proc mix_header
        lda     qp_save_length
        jsr     mix
        lda     qp_save_length+1
        jsr     mix
        lda     stamp
        bra     mix
.endproc

; Opens the qp_save at AX for qp_save_put.
.proc qp_save_begin
        jsr     open
        bcs     done
        lda     newest
        and     #2
        eor     #2
        sta     copy
        lda     serial
        inc     a
        sta     stamp
        eor     #$FF
        sta     stamp+1
        stz     outcome
        stz     qp_save_length
        stz     qp_save_length+1
        lda     #STAMP
        jsr     go_to
        lda     #$FF
        tax
        jsr     store_cell
        jsr     start_payload           ; which clears the carry
done:   rts
.endproc

; Adds byte A. A failure is kept for qp_save_commit. Carry set once there has been one.
.proc qp_save_put
        jsr     mix
        tax
        compare16 qp_save_length, capacity
        lda     #QP_FULL
        bcs     failed
        inc     qp_save_length
        bne     :+
        inc     qp_save_length+1
:       lsr     odd
        bcs     flush
        inc     odd
        stx     half
        bra     result
flush:  jsr     next_cell
        lda     half
store:  ldy     outcome
        bne     result
        jsr     qp_eeprom_write
        beq     result
        lda     #QP_DAMAGED
failed: sta     outcome
result: lda     outcome
        cmp     #QP_OK + 1
        rts
.endproc

store_cell = qp_save_put::store         ; AX = its value

; Makes the copy the newest, and closes. Fails with QP_FULL, or QP_DAMAGED if a write did not take.
.proc qp_save_commit
        lsr     odd
        bcc     :+
        ldx     #$FF
        jsr     qp_save_put::flush
:       jsr     mix_header
        .assert STAMP = 0, error, "the stamp is written last"
        ldy     #PAYLOAD - 1
each:   sty     left
        tya
        jsr     go_to
        tya
        asl     a
        tay
        lda     header,y
        ldx     header+1,y
        jsr     store_cell
        ldy     left
        dey
        bpl     each
        jmp     qp_cart_close
.endproc

; Returns AX = cell A of the copy.
.proc read_cell
        jsr     go_to
        jmp     qp_eeprom_read
.endproc

.proc go_to
        ldx     copy
        clc
        adc     firsts,x
        sta     qp_eeprom_cell
        lda     #0
        adc     firsts+1,x
        sta     qp_eeprom_cell+1
        rts
.endproc

.proc next_cell
        inc     qp_eeprom_cell
        bne     :+
        inc     qp_eeprom_cell+1
:       rts
.endproc

; Points qp_save_pointer at the qp_save's data, and returns that in AX.
.proc qp_save_point
        ldy     #qp_save::data + 1
        lda     (qp_save_record),y
        tax
        dey
        lda     (qp_save_record),y
        sta     qp_save_pointer
        stx     qp_save_pointer+1
        rts
.endproc
