; The game needs little of cc65's 2 KiB stack, and the tiles need the room.

        .export __STACKSIZE__: absolute = 128
