/* The runtime's heap, as it stands in a program's memory. */
#ifndef QPROF_HEAP_H
#define QPROF_HEAP_H

#include <cjson/cJSON.h>
#include <stdint.h>

/* Lists the live blocks up to the first damage, which it names. `memory` is 64 KiB and may hold
 * anything; `descriptor` is the address in a QP_MARK_HEAP mark. JSON null if no heap is set up. */
cJSON *heap_describe(const uint8_t *memory, uint16_t descriptor);

#endif
