; The place for the values of thread 4, linked if the game describes a C thread of that number.

        .include "c-context.inc"

        context qp_c_context4, 4
