; snprintf and vsnprintf under the library's lock.

        .import qp_library_enter, qp_library_leave

        .import _snprintf
        .export _qp_snprintf
.proc _qp_snprintf
        jsr     qp_library_enter
        jsr     _snprintf
        jmp     qp_library_leave
.endproc

        .import _vsnprintf
        .export _qp_vsnprintf
.proc _qp_vsnprintf
        ldy     #6                      ; the bytes of arguments on the C stack
        jsr     qp_library_enter
        jsr     _vsnprintf
        jmp     qp_library_leave
.endproc
