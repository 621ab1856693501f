; The music, in ABC notation: a melody and a bass for each tune.

        .export tunes

.macro abc line
        .byte   10, line
.endmacro

        .rodata
tunes:  .addr   drift_melody, drift_bass
        .addr   rubble_melody, rubble_bass

drift_melody:
        abc     "X:1"
        abc     "T:Adrift"
        abc     "L:1/8"
        abc     "Q:1/4=116"
        abc     "K:Am"
        abc     "|: A2 e2 dcBc | A3 E A2 c2 | F2 c2 BAGA | B3 G E4 |"
        abc     "A2 e2 dcde | f3 e d2 c2 | d2 f2 edcB | ^G2 B2 e4 :|"
        abc     "a3 g e2 c2 | f3 e c2 A2 | d3 e f2 a2 | ^g4 e2 fg |"
        abc     "a3 g e2 c2 | fedc d2 f2 | e2 c2 B2 ^G2 | A6 z2 |"
        .byte   0
drift_bass:
        abc     "|: A,,E,A,E, A,,E,A,E, | A,,E,A,E, G,,E,G,E, | F,,C,F,C, F,,C,F,C, |"
        abc     "E,,B,,E,B,, E,,B,,G,B,, | A,,E,A,E, A,,E,A,E, | F,,C,F,C, F,,C,A,C, |"
        abc     "D,A,DA, D,A,F,D, | E,,B,,E,B,, ^G,E,B,,^G,, :|"
        abc     "A,,E,A,C A,E,A,,E, | F,,C,F,A, F,C,F,,C, | D,F,A,D A,F,D,F, |"
        abc     "E,,B,,E,^G, B,G,E,B,, | A,,E,A,C A,E,A,,E, | D,F,A,D A,F,D,F, |"
        abc     "E,A,CA, E,^G,B,G, | A,E,C,E, A,,2 z2 |"
        .byte   0

rubble_melody:
        abc     "X:2"
        abc     "T:Rubble"
        abc     "L:1/8"
        abc     "Q:1/4=144"
        abc     "K:Am"
        abc     "z8 | z8 | z8 | z4 z E G ^G |"
        abc     "|: A z A c z A d c | A2 G E z4 | A z A c z d ^d e | g e d c d2 z2 |"
        abc     "f z f e z c A c | d2 c A z4 | e z e d z B ^G B | e/d/c/B/ c B A2 z2 :|"
        abc     "|: a/e/c/e/ a/e/c/e/ a2 g2 | f/c/A/c/ f/c/A/c/ f2 e2 |"
        abc     "d/A/F/A/ d/A/F/A/ d e f d | e3 B ^G2 E2 :|"
        .byte   0
rubble_bass:
        abc     "A,,A,,A,A,, A,,A,G,,G, | A,,A,,A,A,, C,CB,,B, |"
        abc     "A,,A,,A,A,, A,,A,G,,G, | F,,F,F,,F, E,,E,E,,E, |"
        abc     "|: A,,A,,A,A,, A,,A,G,,G, | A,,A,,A,A,, C,CB,,B, |"
        abc     "A,,A,,A,A,, A,,A,A,,A, | G,,G,,G,G,, G,,G,B,,D, |"
        abc     "F,,F,,F,F,, F,,F,E,,E, | D,D,DD, D,DC,C |"
        abc     "E,,E,,E,E,, E,,E,^G,,B,, | E,,E,E,,E, A,,A,A,,E, :|"
        abc     "|: A,,A,A,,A, A,,A,G,,G, | F,,F,F,,F, F,,F,E,,E, |"
        abc     "D,DD,D D,DD,D | E,,E,E,,E, E,,E,^G,,B,, :|"
        .byte   0
