; Names of every kind, and two overlays that begin alike. The tests count lines and bytes here.
        .export draw, plain, _shared, title, level
LIMIT = $0401

.proc draw                      ; $0400
        ldx     #3
loop:   dex                     ; $0402, line 7
        bne     loop
done:   rts                     ; $0405
.endproc

.proc erase                     ; $0406
        nop
loop:   rts                     ; $0407
.endproc

_shared:
plain:  nop                     ; $0408
@again: nop
        rts

        .segment "TITLE"
title:  .res    100, $EA
step:   .res    20, $E8         ; line 24

        .segment "LEVEL"
level:  .res    100, $EA
        .res    40, $C8         ; line 28

        .bss
score:  .res    2
