; sprintf and vsprintf under the library's lock.

        .import qp_library_enter, qp_library_leave

        .import _sprintf
        .export _qp_sprintf
.proc _qp_sprintf
        jsr     qp_library_enter
        jsr     _sprintf
        jmp     qp_library_leave
.endproc

        .import _vsprintf
        .export _qp_vsprintf
.proc _qp_vsprintf
        ldy     #4                      ; the bytes of arguments on the C stack
        jsr     qp_library_enter
        jsr     _vsprintf
        jmp     qp_library_leave
.endproc
