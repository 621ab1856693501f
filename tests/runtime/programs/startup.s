; Links cc65's start-up code, and names the routine that the rig waits for.

        .forceimport __STARTUP__
        .import callmain

.scope rig
callmain := ::callmain
.endscope
