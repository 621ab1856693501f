; The font. `text` and `letters` make a phrase: its width in pixels, then a one-bit sprite.

ROWS = 5

.define GLYPH(letter, part) .ident(.sprintf("glyph_%d_%d", letter, part))

; Makes a symbol for each row: its bits times 8, plus its width with the gap. Of '#' and '.', only
; the first is odd.
.macro glyph letter, picture
columns .set (.strlen(picture) + 1) / ROWS
    .repeat ROWS, line
bits .set 0
      .repeat columns - 1, column
bits .set (bits | .strat(picture, line * columns + column) & 1) << 1
      .endrepeat
GLYPH {letter}, {line} = bits * 8 + columns
    .endrepeat
.endmacro

.macro letters words
pixels .set 0
    .repeat .strlen(words), n
pixels .set pixels + GLYPH {.strat(words, n)}, {0} & 7
    .endrepeat
        .byte   pixels - 1
    .repeat ROWS, line
        .byte   (pixels + 7) / 8 + 1
bits .set 0
count .set 0
      .repeat .strlen(words), n
part .set GLYPH {.strat(words, n)}, {line}
bits .set <bits << (part & 7) | part >> 3
count .set (count & 7) + (part & 7)
        .if count >= 8
        .byte   <(bits >> (count - 8))
        .endif
      .endrepeat
      .if count & 7
        .byte   <(bits << (8 - (count & 7)))
      .endif
    .endrepeat
        .byte   0
.endmacro

.macro text name, words
        .export .ident(.concat("_text_", .string(name))) := *
        letters words
.endmacro

        glyph   'A', ".###. #...# ##### #...# #...#"
        glyph   'B', "####. #...# ####. #...# ####."
        glyph   'C', ".#### #.... #.... #.... .####"
        glyph   'D', "####. #...# #...# #...# ####."
        glyph   'E', "##### #.... ####. #.... #####"
        glyph   'F', "##### #.... ####. #.... #...."
        glyph   'G', ".#### #.... #..## #...# .####"
        glyph   'H', "#...# #...# ##### #...# #...#"
        glyph   'I', "### .#. .#. .#. ###"
        glyph   'J', "....# ....# ....# #...# .###."
        glyph   'K', "#...# #..#. ###.. #..#. #...#"
        glyph   'L', "#... #... #... #... ####"
        glyph   'M', "#...# ##.## #.#.# #...# #...#"
        glyph   'N', "#...# ##..# #.#.# #..## #...#"
        glyph   'O', ".###. #...# #...# #...# .###."
        glyph   'P', "####. #...# ####. #.... #...."
        glyph   'Q', ".###. #...# #.#.# #..#. .##.#"
        glyph   'R', "####. #...# ####. #..#. #...#"
        glyph   'S', ".#### #.... .###. ....# ####."
        glyph   'T', "##### ..#.. ..#.. ..#.. ..#.."
        glyph   'U', "#...# #...# #...# #...# .###."
        glyph   'V', "#...# #...# #...# .#.#. ..#.."
        glyph   'W', "#...# #...# #.#.# ##.## #...#"
        glyph   'X', "#...# .#.#. ..#.. .#.#. #...#"
        glyph   'Y', "#...# .#.#. ..#.. ..#.. ..#.."
        glyph   '0', ".###. ##.## ##.## ##.## .###."
        glyph   '1', "..##. .###. ..##. ..##. .####"
        glyph   '2', "####. ...## .###. ##... #####"
        glyph   '3', "####. ...## .###. ...## ####."
        glyph   '4', "##.## ##.## ##### ...## ...##"
        glyph   '5', "##### ##... ####. ...## ####."
        glyph   '6', ".###. ##... ####. ##.## .###."
        glyph   '7', "##### ...## ..##. .##.. .##.."
        glyph   '8', ".###. ##.## .###. ##.## .###."
        glyph   '9', ".###. ##.## .#### ...## .###."
        glyph   ':', ". # . # ."
        glyph   '.', ". . . . #"
        glyph   ' ', ".. .. .. .. .."
