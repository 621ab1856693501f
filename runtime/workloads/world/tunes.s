; The music, in ABC notation: a melody and a bass for "Wide Water", and for "Rapids".

        .export tunes

        .rodata
tunes:  .addr   wide_melody, wide_bass
        .addr   rapids_melody, rapids_bass

wide_melody:
        .byte   10, "Q:108", 10
        .byte   "|: G2 ce g3 e | f2 ed A4 | G2 Bd f3 d | e2 dc G4 |"
        .byte   "A2 ce a3 g | f2 ef d2 A2 | G2 ec d2 B2 | c6 z2 :|"
        .byte   "e3 d c2 B2 | A3 B c2 e2 | f3 e d2 c2 | B2 d2 g4 |", 0
wide_bass:
        .byte   10, "|: C,G,CG, C,G,CG, | D,A,DA, F,A,DA, | G,,D,G,D, G,,D,B,D, | C,G,CG, E,G,CG, |"
        .byte   "A,,E,A,E, A,,E,CE, | D,A,DA, F,A,DA, | G,,E,G,E, G,,D,G,D, | C,G,E,G, C,2 z2 :|"
        .byte   "A,,E,A,E, G,,E,G,E, | F,,C,F,C, F,,C,A,C, | D,A,DA, D,A,F,A, | G,,D,G,B, G,F,E,D, |", 0

rapids_melody:
        .byte   10, "Q:156", 10
        .byte   "|: d2 Ad fedc | d2 Ad z cde | f2 cf agfe | g3 e c2 z2 |"
        .byte   "d2 Ad fedf | g2 dg bagb | a2 fd e2 ce | d4 z A Bc :|"
        .byte   "|: a3 g f2 a2 | g3 f e2 g2 | f/g/f/e/ dc d2 f2 | e2 ^c2 A2 z2 :|", 0
rapids_bass:
        .byte   10, "|: D,DD,D D,DA,D | D,DD,D C,CE,C | F,,F,F,,F, F,,F,A,,A, | C,CC,C C,CE,C |"
        .byte   "D,DD,D D,DA,D | G,,G,G,,G, G,,G,B,,B, | F,,F,F,,F, C,CC,C | D,DA,F, D,A,,B,,C, :|"
        .byte   "|: F,,F,C,F, F,,F,C,F, | C,CG,C C,CG,C | _B,,_B,F,B, B,,B,F,B, | A,,A,E,A, A,,A,^C,E, :|", 0
