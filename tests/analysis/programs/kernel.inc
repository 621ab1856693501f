; A family of kernels, for test_kernels.c. The file that includes this one chooses a member by the
; constants below. The kernel runs its threads in a given order, and counts in RAM what it did.
;
;   THREADS, STEPS   how many threads, the first being main, and how many entries ORDER has
;   KEEP, ENTER, LEAVE, START, ENTRY   one of each group below
;   SAVES            whether A, X and Y are pushed above the return address
;   WRAPPERS         calls between a thread and the yield
;   NESTS            whether odd threads yield from within a routine of their own
;   HOOK             whether a routine is called after the TXS
;   CALLS_PICK       whether the next thread is chosen in a routine
;   BUILDS_BY_TXS    whether first frames are pushed, and not stored
;   SLICE            bytes of the stack page for each thread
;   ORDER, LENGTHS   macros: the thread to run at each step, and the turns of each one's delay loop

KEEP_SPLIT      = 0     ; a slice of the stack page each
KEEP_TABLE      = 1     ; the same, with the top frame in a table
KEEP_KERNEL     = 2     ; the same as split, and the switcher has a stack of its own
KEEP_COPIED     = 3     ; copied to and from a buffer, with a TXS
KEEP_PULLED     = 4     ; the same by pulls and pushes, with no TXS
KEEP_STACKLESS  = 5     ; only the top frame, in a table
KEEP_DISPATCHED = 6     ; the same, but each thread is called by main and returns to it

ENTER_JSR = 0
ENTER_JMP = 1
ENTER_BRK = 2
ENTER_IRQ = 3

LEAVE_RTS = 0
LEAVE_RTI = 1
LEAVE_JMP = 2

START_FRAME = 0         ; a frame is built beforehand
START_JUMP  = 1         ; the switcher empties the stack and jumps

ENTRY_OWN        = 0
ENTRY_SHARED     = 1
ENTRY_TRAMPOLINE = 2

IS_SLICED   = KEEP <= KEEP_KERNEL
IS_BUFFERED = KEEP = KEEP_COPIED || KEEP = KEEP_PULLED
IS_TABLED   = KEEP = KEEP_TABLE || KEEP >= KEEP_STACKLESS
HAS_STATUS  = ENTER >= ENTER_BRK || LEAVE = LEAVE_RTI
ABOVE       = 3 * SAVES + HAS_STATUS            ; bytes on top of the return address
FRAME       = ABOVE + 2
BIAS        = LEAVE = LEAVE_RTS                 ; what leaving adds to the address
KERNEL_TOP  = $FF
FIRST_TOP   = $FF - 4 * (KEEP = KEEP_KERNEL)

; What the test reads.
switches  = $0200
passes_lo = $0300       ; by thread: turns of its main loop
passes_hi = $0400
resumed   = $0500       ; by thread: switches to it
stayed    = $0600       ; by thread: visits to the switcher that chose it again

tops      = $0700
started   = $0800
frames    = $8000       ; a page for each byte of the frame
buffers   = $9000       ; a page for each thread

current   = $00
step      = $01
finished  = $02
resume_at = $04
target    = $06
buffer    = $08
kept_a    = $0A
kept_p    = $0B

        .org $1000

.macro  yield_here
        .local back
  .if ENTER = ENTER_JSR
        jsr switcher
  .elseif ENTER = ENTER_JMP
        lda #<(back - BIAS)
        sta resume_at
        lda #>(back - BIAS)
        sta resume_at+1
        jmp switcher
  .elseif ENTER = ENTER_BRK
        brk
        nop
  .endif
back:
.endmacro

.macro  yield
  .if WRAPPERS
        jsr wrapper_1
  .else
        yield_here
  .endif
.endmacro

; Five cycles a turn, since the loop crosses no page.
.macro  work
        .local turn, counted
        ldx current
        ldy lengths,x
  .if <* >= $FD
        .res $100 - <*, $EA
  .endif
turn:   dey
        bne turn
        inc passes_lo,x
        bne counted
        inc passes_hi,x
counted:
.endmacro

; Leaves the next thread in `current` and in Y.
.macro  pick
        .local same, picked, more
        ldx step
        lda order,x
        inx
        stx step
        cpx #STEPS
        bne more
        inc finished
more:   tax
        cpx current
        beq same
        inc switches
        inc resumed,x
        stx current
        jmp picked
same:   inc stayed,x
picked: ldy current
.endmacro

.macro  choose
  .if CALLS_PICK
        jsr picker
  .else
        pick
  .endif
.endmacro

; Points `buffer` at the page of the thread in Y.
.macro  find_buffer
        tya
        clc
        adc #>buffers
        sta buffer+1
.endmacro

; Byte `index` of the first frame of the thread in Y, counting from the top of the stack.
.macro  load_frame_byte index
  .if index = FRAME - 1
        lda entries_hi,y
  .elseif index = FRAME - 2
        lda entries_lo,y
  .else
        lda #$20
  .endif
.endmacro

reset:  lda #<switcher
        sta $FFFE
        lda #>switcher
        sta $FFFF
        inc started
.if START = START_FRAME
        ldy #THREADS - 1
build:
  .if IS_TABLED
    .repeat FRAME, I
        load_frame_byte I
        sta frames + $100 * I,y
    .endrepeat
        lda empty_tops,y
  .elseif IS_BUFFERED
        find_buffer
        sty kept_a
    .repeat FRAME, I
        load_frame_byte I
        ldy #$100 - FRAME + I
        sta (buffer),y
        ldy kept_a
    .endrepeat
        lda #$FF - FRAME
  .elseif BUILDS_BY_TXS
        ldx empty_tops,y
        txs
    .repeat FRAME, I
        load_frame_byte FRAME - 1 - I
        pha
    .endrepeat
        tsx
        txa
  .else
        ldx empty_tops,y
    .repeat FRAME, I
        load_frame_byte FRAME - 1 - I
        sta $0100,x
        dex
    .endrepeat
        txa
  .endif
        sta tops,y
        dey
        beq built
        jmp build
built:
.endif
        ldx #FIRST_TOP
        txs
.if ENTER = ENTER_IRQ
        cli
.endif
again:  work
.if KEEP = KEEP_DISPATCHED
        jsr dispatcher
.else
        yield
.endif
        lda finished
        bne done
        jmp again
done:   sei
halt:   jmp halt

.if KEEP = KEEP_DISPATCHED

dispatcher:
        choose
        lda frames + $100,y
        pha
        lda frames,y
        pha
        rts

switcher:
        ldy current
        pla
        sta frames,y
        pla
        sta frames + $100,y
        choose
        rts

.else

switcher:
  .if ENTER = ENTER_JMP
        lda resume_at+1
        pha
        lda resume_at
        pha
  .endif
  .if HAS_STATUS && ENTER < ENTER_BRK
        php
  .endif
  .if SAVES
        pha
        txa
        pha
        tya
        pha
  .endif

  ; The return address, from the form that entering gave it to the one that leaving needs.
  .if ENTER = ENTER_JSR && BIAS = 0
        tsx
        inc $0101 + ABOVE,x
        bne :+
        inc $0102 + ABOVE,x
:
  .elseif ENTER >= ENTER_BRK && BIAS
        tsx
        sec
        lda $0101 + ABOVE,x
        sbc #1
        sta $0101 + ABOVE,x
        lda $0102 + ABOVE,x
        sbc #0
        sta $0102 + ABOVE,x
  .endif

  ; Put the old thread away.
        ldy current
  .if IS_TABLED
    .repeat FRAME, I
        pla
        sta frames + $100 * I,y
    .endrepeat
  .endif
  .if KEEP <> KEEP_STACKLESS
        tsx
        txa
        sta tops,y
  .endif
  .if IS_BUFFERED
        find_buffer
        txa
        tay
save:   iny
    .if KEEP = KEEP_COPIED
        lda $0100,y
    .else
        pla
    .endif
        sta (buffer),y
        cpy #$FF
        bne save
  .elseif KEEP = KEEP_KERNEL
        ldx #KERNEL_TOP
        txs
  .endif

        choose

  .if START = START_JUMP
        lda started,y
        bne is_started
        lda #1
        sta started,y
        lda entries_lo,y
        sta target
        lda entries_hi,y
        sta target+1
    .if KEEP <= KEEP_COPIED
        ldx empty_tops,y
        txs
    .endif
    .if ENTER = ENTER_IRQ
        cli
    .endif
        jmp (target)
is_started:
  .endif

  ; Bring the new one out.
  .if KEEP = KEEP_COPIED
        find_buffer
        ldx tops,y
        txa
        tay
restore:
        iny
        lda (buffer),y
        sta $0100,y
        cpy #$FF
        bne restore
        txs
  .elseif KEEP = KEEP_PULLED
        find_buffer
        lda tops,y
        sta kept_a
        ldy #$FF
restore:
        lda (buffer),y
        pha
        dey
        cpy kept_a
        bne restore
  .elseif IS_SLICED
        ldx tops,y
        txs
  .endif
  .if HOOK
        jsr hook
  .endif
  .if IS_TABLED
    .repeat FRAME, I
        lda frames + $100 * (FRAME - 1 - I),y
        pha
    .endrepeat
  .endif

  .if SAVES
        pla
        tay
        pla
        tax
        pla
  .endif
  .if LEAVE = LEAVE_RTI
        rti
  .elseif LEAVE = LEAVE_RTS
    .if HAS_STATUS
        plp
    .endif
        rts
  .else
        sta kept_a
    .if HAS_STATUS
        pla
        sta kept_p
    .endif
        pla
        sta target
        pla
        sta target+1
    .if HAS_STATUS
        lda kept_p
        pha
        lda kept_a
        plp
    .endif
        jmp (target)
  .endif

.endif

picker: pick
        rts

hook:   inc $0900
        rts

wrapper_1:
.if WRAPPERS > 1
        jsr wrapper_2
        rts
wrapper_2:
.endif
        yield_here
        rts

trampoline:
        ldx current
        lda bodies_lo,x
        sta $10
        lda bodies_hi,x
        sta $11
.if KEEP < KEEP_STACKLESS
        jsr call
.endif
call:   jmp ($10)

.macro  body number
.ident(.sprintf("body_%d", number)):
  .if NESTS && (number & 1)
        jsr .ident(.sprintf("step_%d", number))
        jmp .ident(.sprintf("body_%d", number))
.ident(.sprintf("step_%d", number)):
        work
        yield
        rts
  .else
        work
        yield
        jmp .ident(.sprintf("body_%d", number))
  .endif
.endmacro

.repeat THREADS - 1, I
  .if I = 0 || ENTRY <> ENTRY_SHARED
        body I + 1
  .endif
.endrepeat

; A row for each thread. That of main is not used.
.macro  table shift, is_entry
        .byte 0
  .repeat THREADS - 1, I
    .if is_entry && ENTRY = ENTRY_TRAMPOLINE
        .byte <((trampoline - is_entry * BIAS * (START = START_FRAME)) >> shift)
    .else
        .byte <((.ident(.sprintf("body_%d", 1 + I * (ENTRY <> ENTRY_SHARED))) - is_entry * BIAS * (START = START_FRAME)) >> shift)
    .endif
  .endrepeat
.endmacro

entries_lo:
        table 0, 1
entries_hi:
        table 8, 1
bodies_lo:
        table 0, 0
bodies_hi:
        table 8, 0
empty_tops:
.repeat THREADS, I
        .byte FIRST_TOP - I * SLICE * IS_SLICED
.endrepeat
order:  ORDER
lengths:
        LENGTHS
