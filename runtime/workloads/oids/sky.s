; What clears the screen: black space, and a planet's limb.

        .include "screen.inc"

        .export _sky_sprites

        .data
_sky_sprites:
        .byte   BPP_4 | TYPE_BACKNONCOLL, LITERAL | REHV, NO_COLLIDE
        .addr   planet, space_image
        .word   0, TOP, WIDTH << 8, (PLANET_TOP - TOP) << 8
        .byte   $01, $23, $45, $67, $89, $AB, $CD, $EF
planet: .byte   BPP_4 | TYPE_BACKNONCOLL, REHV | REUSEPAL, NO_COLLIDE
        .addr   0, planet_image
        .word   0, PLANET_TOP, $100, $100

        .rodata
space_image:
        .byte   2, $00, 0

; Adds packets of 9 bits that repeat `pen`, up to column `limit`. One pixel takes a literal packet,
; because its repeat packet would read as the end of the row.
.macro run_to limit, pen
    .repeat (.min(limit, WIDTH) - column + 15) / 16 * (limit > column)
length .set .min(.min(limit, WIDTH) - column, 16)
column .set column + length
bits   .set (bits & $FF) << 9 | (length = 1) << 8 | (length - 1) << 4 | pen
count  .set count + 1
        .byte   <(bits >> count)
      .if count = 8
count  .set 0
        .byte   <bits
      .endif
    .endrepeat
.endmacro

; Sets `half` to half the chord of the planet's circle at `depth` below its top.
RADIUS = 150
.macro chord depth
half .set 0
    .if depth >= 0
half .set 64
      .repeat 5
half .set (half + (depth + 1) * (2 * RADIUS - depth) / half) / 2
      .endrepeat
    .endif
.endmacro

; Three circles, each a little lower and further right, make a crescent.
planet_image:
    .repeat HEIGHT - PLANET_TOP, line
        chord   line
rim     .set half
        chord   (line - 1)
day     .set half
        chord   (line - 6)
night   .set half
column  .set 0
bits    .set 0
count   .set 0
        .byte   :+ - *
        run_to  (104 - rim), 0
        run_to  {.min(108 - day, 104 + rim)}, 3
        run_to  {.min(122 - night, 104 + rim)}, 2
        run_to  {.min(122 + night, 104 + rim)}, 1
        run_to  (104 + rim), 2
        run_to  WIDTH, 0
        .byte   <(bits << (8 - count))
:
    .endrepeat
        .byte   0
