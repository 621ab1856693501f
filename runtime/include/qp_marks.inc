; Marks tell qprof what a module's routines are, so that a cart needs no profile and no symbols.
; They are data that nothing executes: 5 bytes a table and 3 a mark. For qprof-cart.lib they are
; assembled with QP_MARKS_IN_CART, and then take no RAM.
;
;       qp_marks
;       qp_mark QP_MARK_POST + QP_QUEUE_JOBS, accepted
;       qp_marks_end

.ifndef QP_MARKS_INC
QP_MARKS_INC = 1

; The address is a routine's entry, reached by JSR or JMP.
QP_MARK_SCHEDULER = $10 ; its cycles and its callees', jobs aside, go to the scheduler row
QP_MARK_IDLE      = $20 ; ... go to the idle row, and count as waiting

; The address is an instruction. Add a QP_QUEUE_ number to these four.
QP_MARK_POST      = $30 ; runs once for each accepted entry
QP_MARK_DISPATCH  = $40 ; the JSR, JMP or RTS that enters the handler. If that is a scheduler
                        ; routine, the job starts at the next QP_MARK_CALL instead. If it is any
                        ; other instruction, the entry is served there and no job starts.
QP_MARK_DROP      = $50 ; runs once for each refused entry
QP_MARK_FLUSH     = $60 ; runs when the queue is emptied

QP_MARK_CALL      = $70 ; the JSR, JMP or RTS that enters a job that was not queued
QP_MARK_WAKE      = $80 ; runs when a blocked thread becomes ready; the key is that thread's saved S
QP_MARK_BACKGROUND = $90 ; runs when a background thread is made; the key is its saved S

; Follows a mark and gives its key, read just before the instruction runs. Add a QP_KEY_ number.
; The address is the memory cell, if there is one. Keys pair posts with dispatches.
QP_MARK_KEY       = $A0

QP_MARK_HEAP      = $B0 ; the address is the heap's descriptor

; These run when a thread starts. The key of the first two is the address of its QpThread.
QP_MARK_THREAD    = $C0 ; for every thread
QP_MARK_C_THREAD  = $C1 ; afterwards, for one that has a C stack
QP_MARK_STACK_TOP = $C2 ; beforehand; the key is just past its share of the stack page

; The key of these is the address of a lock.
QP_MARK_LOCK_WAIT = $D0 ; the caller is about to block
QP_MARK_LOCK_GIVE = $D1 ; it frees the lock, or hands it to the first waiter

; More marks, up to a 0, lie in the cart. The address and the low nibble give their position.
QP_MARK_CART      = $E0

QP_QUEUE_JOBS     = 0
QP_QUEUE_LOADER   = 1
QP_QUEUE_MESSAGES = 2

QP_KEY_A          = 0
QP_KEY_X          = 1
QP_KEY_Y          = 2
QP_KEY_AX         = 3
QP_KEY_BYTE       = 4
QP_KEY_BYTE_X     = 5
QP_KEY_BYTE_Y     = 6
QP_KEY_WORD       = 7

; A table holds its own address, so a copy that is not yet in place does not count.
.macro qp_marks
        .local  @table
        .pushseg
    .ifdef ::QP_MARKS_IN_CART
        .forceimport qp_cart_marks
        .segment "MARKS"
    .else
        .rodata
@table: .byte   $71, $D0
        .addr   @table
    .endif
.endmacro

.macro qp_mark kind, address
        .byte   kind
    .ifblank address
        .addr   0
    .else
        .addr   address
    .endif
.endmacro

.macro qp_marks_end
    .ifndef ::QP_MARKS_IN_CART
        .byte   0
    .endif
        .popseg
.endmacro

.endif
