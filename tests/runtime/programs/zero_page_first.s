; Linked first, this moves cc65's zero page up.

        .zeropage
mine:   .res    16
