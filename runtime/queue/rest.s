; Where the job loop meets the threads, so that neither has to link the other.

        .export qp_rest

        .data

; Called while the loop has nothing to do. A background thread's start puts a JMP here.
qp_rest:
        rts
        .res    2
