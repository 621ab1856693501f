; Calls through a pointer, to routines that no symbol marks as such.
        .include "guest.inc"
        .code
.proc main
        ldx     #0
        jsr     call
        jsr     call
        ldx     #2
        jsr     call
        jsr     choose
        halt
.endproc

.proc call
        jmp     (table,x)       ; 6
.endproc

; The cases of a switch are part of their routine.
.proc choose
        ldx     #4              ; 2
        jmp     (table,x)       ; 6
.endproc

table:  .word   first, second, case
first:  rts                     ; 6
second: nop                     ; 2
        rts                     ; 6
case:   rts                     ; 6
