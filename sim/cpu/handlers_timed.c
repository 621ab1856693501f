/* The handlers for a board with a timing of its own. */
#define HANDLERS timed_handlers
#define TIMED true
#include "sim/cpu/handlers.h"
