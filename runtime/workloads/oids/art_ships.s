; The ship and what it meets.

        .include "art.inc"

; From up to right. Suzy mirrors these for the other three quarters.
        sprite  ship
        frame
        row     "     F     "
        row     "    3F3    "
        row     "    FFF    "
        row     "    FFF    "
        row     "   CD9DC   "
        row     "   CD9DC   "
        row     "  CCDDDCC  "
        row     "  DCCCCCD  "
        row     " 3D3   3D3 "
        row     "           "
        row     "           "
        frame
        row     "      F    "
        row     "     FF    "
        row     "    3FF3   "
        row     "    FFFF   "
        row     "   CD99C   "
        row     "  3CD9DC   "
        row     "  DCDDDC   "
        row     " DDCCCCC3  "
        row     " 3    3DD  "
        row     "        D  "
        row     "           "
        frame
        row     "       F   "
        row     "      FF   "
        row     "     FFF   "
        row     "    FFFF   "
        row     "   CD99F   "
        row     "  CCD9DC   "
        row     " DCCDDDC   "
        row     "333CCCDC   "
        row     "     3CD   "
        row     "       D   "
        row     "           "
        frame
        row     "           "
        row     "       FF  "
        row     "     3FF3  "
        row     "    CFFF3  "
        row     "  3CD99F   "
        row     " DDDD9DD   "
        row     "3DCCDDDC   "
        row     "   3CCCC   "
        row     "     CD3   "
        row     "      D    "
        row     "      D    "
        frame
        row     "           "
        row     "         3 "
        row     "      3FF  "
        row     "    CFFFF  "
        row     " 3CCD99F3  "
        row     "DDCDD99F   "
        row     "  3CDDDC   "
        row     "   3CDC    "
        row     "    3CC    "
        row     "     D3    "
        row     "     D     "
        frame
        row     "           "
        row     "           "
        row     "       33F "
        row     "  3CCDFFFF "
        row     "DDDCDD9FF  "
        row     "  CCD99F3  "
        row     "   CDDDC   "
        row     "   3CDC    "
        row     "    CD3    "
        row     "    DD     "
        row     "    3      "
        frame
        row     "           "
        row     "           "
        row     "           "
        row     " DDCCCFFFFF"
        row     "  CDDD9FFF "
        row     "  3CD99FF  "
        row     "   CDDDF   "
        row     "   CCCC    "
        row     "   3CC     "
        row     "   3D      "
        row     "   3       "
        frame
        row     "           "
        row     "           "
        row     " DD3       "
        row     "  DCCCCF3  "
        row     "  3CDD9FFFF"
        row     "   CD99FFF "
        row     "   CDDDF3  "
        row     "   CCCC    "
        row     "   DD3     "
        row     "  3D       "
        row     "           "
        frame
        row     "           "
        row     "  3        "
        row     "  DDC      "
        row     "  3CCCC    "
        row     "   CDDDFF3 "
        row     "   CD99FFFF"
        row     "   CDDDFF3 "
        row     "  3CCCC    "
        row     "  DDC      "
        row     "  3        "
        row     "           "
        end_sprite ship, 1

; Behind the ship while it thrusts.
        sprite  flame
        frame
        row     " 9 "
        row     "9F9"
        row     " 9 "
        frame
        row     "8A8"
        row     "AFA"
        row     "8A8"
        end_sprite flame, 1

; Around it while nothing can hurt it.
        sprite  shield
        frame
        row     "     BBBBB     "
        row     "   BB     BB   "
        row     "  BB       BB  "
        row     " BB         BB "
        row     " B           B "
        row     "B             B"
        row     "B             B"
        row     "B             B"
        row     "B             B"
        row     "B             B"
        row     " B           B "
        row     " BB         BB "
        row     "  BB       BB  "
        row     "   BB     BB   "
        row     "     BBBBB     "
        end_sprite shield, 1

; A quarter turn.
        sprite  mine
        frame
        row     "    F    "
        row     "    9    "
        row     "  28882  "
        row     "  88A88  "
        row     "F98AFA89F"
        row     "  88A88  "
        row     "  28882  "
        row     "    9    "
        row     "    F    "
        frame
        row     "      F  "
        row     "    29   "
        row     "F 28882  "
        row     " 988988  "
        row     " 289A982 "
        row     "  889889 "
        row     "  28882 F"
        row     "   92    "
        row     "  F      "
        frame
        row     "         "
        row     " F  2  F "
        row     "  98889  "
        row     "  88A88  "
        row     " 28AFA82 "
        row     "  88A88  "
        row     "  98889  "
        row     " F  2  F "
        row     "         "
        frame
        row     "  F      "
        row     "   92    "
        row     "  28882 F"
        row     "  888889 "
        row     " 2889882 "
        row     " 988888  "
        row     "F 28882  "
        row     "    29   "
        row     "      F  "
        end_sprite mine, 4

; Gives three shots at once.
        sprite  gun_gem
        frame
        row     "   F   "
        row     "  FAA  "
        row     " FAEA9 "
        row     "FAEEEA9"
        row     " AAE99 "
        row     "  A99  "
        row     "   9   "
        end_sprite gun_gem, 1

; Gives a shield.
        sprite  shield_gem
        frame
        row     "   F   "
        row     "  FBB  "
        row     " FBEBC "
        row     "FBEEEBC"
        row     " BBECC "
        row     "  BCC  "
        row     "   C   "
        end_sprite shield_gem, 1
