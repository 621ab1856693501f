; Turns rows of characters into Suzy sprites. A character is a pen in lower-case hex, and a
; space is clear.
;
;       sprite  name
;       frame
;       row     " f "
;       row     "f9f"
;       end_sprite name, PACE
;
; makes the qp_sprite `name_sprite`, whose animation shows each frame for PACE updates.

        .include "screen.inc"

.macro sprite name
        .rodata
        .scope  .ident(.concat(.string(name), "_art"))
frames .set 0
.endmacro

.macro frame
    .if frames > 0
        .byte   0
    .endif
.ident(.sprintf("frame%d", frames)):
frames .set frames + 1
height .set 0
.endmacro

; Modulo 87, the low four bits of a hex digit are its value.
.macro pixels pens
    .repeat .strlen(pens) / 2, n
        .byte   <(.strat(pens, 2 * n) .mod 87 * 16) | .strat(pens, 2 * n + 1) .mod 87 & 15
    .endrepeat
.endmacro

; Suzy ignores a row's last bit, so each ends with a spare pixel or two.
.macro row pens
width  .set .strlen(pens)
height .set height + 1
        .byte   width / 2 + 2
        pixels  .concat(pens, "  ")
.endmacro

.macro end_sprite name, pace
        .byte   0
list:
    .repeat frames, n
        .addr   .ident(.sprintf("frame%d", n))
    .endrepeat

        .data
        .export .ident(.concat("_", .string(name), "_sprite")) := *
        .byte   BPP_4 | TYPE_NONCOLL, LITERAL | REHV, NO_COLLIDE
        .addr   0, frame0
        .word   0, 0, $100, $100
        .byte   $01, $23, $45, $67, $89, $AB, $CD, $EF
        .byte   width, height, pace - 1, frames
        .addr   list
        .endscope
.endmacro
