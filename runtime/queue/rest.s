; Where the job loop meets the threads, so that neither has to link the other.

        .export qp_rest

        .data

; Called while the loop has nothing to do. A background thread's start points it elsewhere.
qp_rest:
        jmp     :+
:       rts
