; Interrupt dispatch.
