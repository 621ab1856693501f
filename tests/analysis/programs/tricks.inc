; Tricks with the stack and with indirect jumps that make neither a thread nor a queue, for
; test_kernels.c. The file that includes this one gives:
;
;   ROUNDS    how often to go through the list
;   LIST      a macro of lines such as `trick 3, 1`: a trick's number, and from how deep to call it
;   RESETS    whether a round ends, from deep in a call, by emptying the stack
;   HANDLER   0 for no interrupts, 1 for a plain handler, 2 for one with a stack of its own

landings = $0200        ; what the test reads: 16 bits, one for each trick that came out right
rounds   = $0202

pointer  = $00
kept_s   = $02
user_s   = $03
state    = $04
irq_s    = $06
irq_x    = $07

        .org $1000

.macro  land
        .local counted
        inc landings
        bne counted
        inc landings+1
counted:
.endmacro

.macro  trick number, depth
        .local inner, after
  .if depth
        jsr inner
        jmp after
inner:  trick number, depth - 1
        rts
after:
  .else
        jsr .ident(.sprintf("trick_%d", number))
  .endif
.endmacro

.macro  pull_pointer
        pla
        sta pointer
        pla
        sta pointer+1
.endmacro

.macro  push_pointer
        lda pointer+1
        pha
        lda pointer
        pha
.endmacro

.macro  advance_pointer count
        clc
        lda pointer
        adc #count
        sta pointer
        lda pointer+1
        adc #0
        sta pointer+1
.endmacro

reset:  ldx #$7F
        txs
        lda #<first_state
        sta state
        lda #>first_state
        sta state+1
.if HANDLER
        lda #<handler
        sta $FFFE
        lda #>handler
        sta $FFFF
        cli
.endif
round:  LIST
        inc rounds
        lda rounds
        cmp #ROUNDS
        beq done
.if RESETS
        jsr give_up
.endif
        jmp round
done:   sei
halt:   jmp halt

give_up:
        jsr :+
:       ldx #$7F
        txs
        jmp round

handler:
.if HANDLER = 2
        stx irq_x
        tsx
        stx irq_s
        ldx #$BF
        txs
        jsr leaf
        ldx irq_s
        txs
        ldx irq_x
.else
        jsr leaf
.endif
        rti

leaf:   inc $0300
        rts

; Arguments after the call, passed over by pulls and pushes, in place, and by a jump.
trick_0:
        jsr by_pushes
        .byte 0, 0, 0
        land
        rts
by_pushes:
        pull_pointer
        jsr leaf
        advance_pointer 3
        push_pointer
        rts

trick_1:
        jsr in_place
        .byte 0, 0
        land
        rts
in_place:
        tsx
        clc
        lda $0101,x
        adc #2
        sta $0101,x
        bcc :+
        inc $0102,x
:       rts

trick_2:
        jsr by_jump
        .byte 0, 0, 0, 0
        land
        rts
by_jump:
        pull_pointer
        advance_pointer 5
        jmp (pointer)

; A return to the caller's caller.
trick_3:
        jsr drop_caller
        brk
drop_caller:
        land
        pla
        pla
        rts

; setjmp and longjmp, which keep S and the return address.
trick_4:
        jsr set_jump
        bne :+
        jsr deep
        brk
:       land
        rts
set_jump:
        pull_pointer
        tsx
        stx kept_s
        push_pointer
        lda #0
        rts
deep:   jsr :+
        brk
:       ldx kept_s
        txs
        push_pointer
        lda #1
        rts

; An error exit, which keeps only S.
trick_5:
        tsx
        stx kept_s
        jsr :+
        brk
:       jsr :+
        brk
:       land
        ldx kept_s
        txs
        rts

; A jump table that is taken by pushing an address and returning to it.
trick_6:
        lda rounds
        and #1
        tax
        lda cases_hi,x
        pha
        lda cases_lo,x
        pha
        rts
case_0: jsr leaf
case_1: land
        rts
cases_lo:
        .lobytes case_0 - 1, case_1 - 1
cases_hi:
        .hibytes case_0 - 1, case_1 - 1

; A jump by RTI.
trick_7:
        lda #>case_0
        pha
        lda #<case_0
        pha
        php
        rti

; A system call that works on the kernel's stack.
trick_8:
        tsx
        stx user_s
        ldx #$FF
        txs
        jsr case_0
        ldx user_s
        txs
        rts

; The same, moved there by a routine that carries its own return address across.
trick_9:
        jsr to_kernel
        jsr case_0
        ldx user_s
        txs
        rts
to_kernel:
        pull_pointer
        tsx
        stx user_s
        ldx #$FF
        txs
        push_pointer
        rts

; Local variables on the stack.
trick_10:
        tsx
        txa
        sec
        sbc #6
        tax
        txs
        sta $0103,x
        jsr case_0
        tsx
        txa
        clc
        adc #6
        tax
        txs
        rts

; A state machine, in which each state names the next.
trick_11:
        jmp (state)
first_state:
        lda #<second_state
        ldx #>second_state
        jmp set_state
second_state:
        lda #<first_state
        ldx #>first_state
set_state:
        sta state
        stx state+1
        jmp case_1

; A table of methods in RAM, which is filled once and called many times.
trick_12:
        ldx #1
        lda $0402
        bne filled
:       lda methods_lo,x
        sta $0400,x
        lda methods_hi,x
        sta $0402,x
        dex
        bpl :-
filled: lda rounds
        and #1
        tax
        lda $0400,x
        sta pointer
        lda $0402,x
        sta pointer+1
        jmp (pointer)
methods_lo:
        .lobytes case_0, case_1
methods_hi:
        .hibytes case_0, case_1
