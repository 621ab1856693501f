; The screen's layout.
WIDTH      = 160
HEIGHT     = 102
TOP        = 9                  ; below the info bar
PLANET_TOP = 76

; The bits of a sprite control block that the artwork uses.
BPP_4            = $C0
TYPE_BACKNONCOLL = $01
TYPE_NONCOLL     = $05
LITERAL          = $80
REHV             = $10
REUSEPAL         = $08
NO_COLLIDE       = $20
