/* The handlers for a board on which every cycle is one tick, and nothing stalls the CPU. */
#define HANDLERS plain_handlers
#define TIMED false
#include "sim/cpu/handlers.h"
