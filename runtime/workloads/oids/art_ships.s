; The ship and what it meets.

        .include "art.inc"

; From up to right. Suzy mirrors these for the other three quarters.
        sprite  ship
        frame
        row     "     f     "
        row     "    3f3    "
        row     "    fff    "
        row     "    fff    "
        row     "   cd9dc   "
        row     "   cd9dc   "
        row     "  ccdddcc  "
        row     "  dcccccd  "
        row     " 3d3   3d3 "
        row     "           "
        row     "           "
        frame
        row     "      f    "
        row     "     ff    "
        row     "    3ff3   "
        row     "    ffff   "
        row     "   cd99c   "
        row     "  3cd9dc   "
        row     "  dcdddc   "
        row     " ddccccc3  "
        row     " 3    3dd  "
        row     "        d  "
        row     "           "
        frame
        row     "       f   "
        row     "      ff   "
        row     "     fff   "
        row     "    ffff   "
        row     "   cd99f   "
        row     "  ccd9dc   "
        row     " dccdddc   "
        row     "333cccdc   "
        row     "     3cd   "
        row     "       d   "
        row     "           "
        frame
        row     "           "
        row     "       ff  "
        row     "     3ff3  "
        row     "    cfff3  "
        row     "  3cd99f   "
        row     " dddd9dd   "
        row     "3dccdddc   "
        row     "   3cccc   "
        row     "     cd3   "
        row     "      d    "
        row     "      d    "
        frame
        row     "           "
        row     "         3 "
        row     "      3ff  "
        row     "    cffff  "
        row     " 3ccd99f3  "
        row     "ddcdd99f   "
        row     "  3cdddc   "
        row     "   3cdc    "
        row     "    3cc    "
        row     "     d3    "
        row     "     d     "
        frame
        row     "           "
        row     "           "
        row     "       33f "
        row     "  3ccdffff "
        row     "dddcdd9ff  "
        row     "  ccd99f3  "
        row     "   cdddc   "
        row     "   3cdc    "
        row     "    cd3    "
        row     "    dd     "
        row     "    3      "
        frame
        row     "           "
        row     "           "
        row     "           "
        row     " ddcccfffff"
        row     "  cddd9fff "
        row     "  3cd99ff  "
        row     "   cdddf   "
        row     "   cccc    "
        row     "   3cc     "
        row     "   3d      "
        row     "   3       "
        frame
        row     "           "
        row     "           "
        row     " dd3       "
        row     "  dccccf3  "
        row     "  3cdd9ffff"
        row     "   cd99fff "
        row     "   cdddf3  "
        row     "   cccc    "
        row     "   dd3     "
        row     "  3d       "
        row     "           "
        frame
        row     "           "
        row     "  3        "
        row     "  ddc      "
        row     "  3cccc    "
        row     "   cdddff3 "
        row     "   cd99ffff"
        row     "   cdddff3 "
        row     "  3cccc    "
        row     "  ddc      "
        row     "  3        "
        row     "           "
        end_sprite ship, 1

; Behind the ship while it thrusts.
        sprite  flame
        frame
        row     " 9 "
        row     "9f9"
        row     " 9 "
        frame
        row     "8a8"
        row     "afa"
        row     "8a8"
        end_sprite flame, 1

; Around it while nothing can hurt it.
        sprite  shield
        frame
        row     "     bbbbb     "
        row     "   bb     bb   "
        row     "  bb       bb  "
        row     " bb         bb "
        row     " b           b "
        row     "b             b"
        row     "b             b"
        row     "b             b"
        row     "b             b"
        row     "b             b"
        row     " b           b "
        row     " bb         bb "
        row     "  bb       bb  "
        row     "   bb     bb   "
        row     "     bbbbb     "
        end_sprite shield, 1

; A quarter turn.
        sprite  mine
        frame
        row     "    f    "
        row     "    9    "
        row     "  28882  "
        row     "  88a88  "
        row     "f98afa89f"
        row     "  88a88  "
        row     "  28882  "
        row     "    9    "
        row     "    f    "
        frame
        row     "      f  "
        row     "    29   "
        row     "f 28882  "
        row     " 988988  "
        row     " 289a982 "
        row     "  889889 "
        row     "  28882 f"
        row     "   92    "
        row     "  f      "
        frame
        row     "         "
        row     " f  2  f "
        row     "  98889  "
        row     "  88a88  "
        row     " 28afa82 "
        row     "  88a88  "
        row     "  98889  "
        row     " f  2  f "
        row     "         "
        frame
        row     "  f      "
        row     "   92    "
        row     "  28882 f"
        row     "  888889 "
        row     " 2889882 "
        row     " 988888  "
        row     "f 28882  "
        row     "    29   "
        row     "      f  "
        end_sprite mine, 4

; Gives three shots at once.
        sprite  gun_gem
        frame
        row     "   f   "
        row     "  faa  "
        row     " faea9 "
        row     "faeeea9"
        row     " aae99 "
        row     "  a99  "
        row     "   9   "
        end_sprite gun_gem, 1

; Gives a shield.
        sprite  shield_gem
        frame
        row     "   f   "
        row     "  fbb  "
        row     " fbebc "
        row     "fbeeebc"
        row     " bbecc "
        row     "  bcc  "
        row     "   c   "
        end_sprite shield_gem, 1
