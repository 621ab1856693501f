; Two tasks that are state machines. Nothing is kept on a stack, so only `current` tells them apart.
        .include "guest.inc"
        .zeropage
current: .res 1
rounds: .res 1
state:  .res 2
        .code
        poke rounds, 21
        stz current
        stz state
        poke state+1, 4
next:   dec rounds
        bne :+
        halt
:       lda current
        eor #1
        sta current
        tay
        ldx state,y
        txa
        eor #2
        sta state,y
        jmp (states,x)

states: .addr red, green, up, down

red:    spend 11
        jmp next
green:  spend 21
        jmp next
up:     spend 101
        jmp next
down:   spend 201
        jmp next
