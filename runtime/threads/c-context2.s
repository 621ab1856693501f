; The place for the values of thread 2, linked if the game describes a C thread of that number.

        .include "c-context.inc"

        context qp_c_context2, 2
