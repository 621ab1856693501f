; The C stack of interrupt handlers, unless the game uses QP_IRQ_C_STACK.

        .export _qp_irq_c_stack_end

        .bss
stack:  .res    128

        .rodata
_qp_irq_c_stack_end:
        .addr   stack + .sizeof(stack)
