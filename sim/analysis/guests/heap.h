/* The runtime's heap, as it stands in a program's memory. */
#ifndef QPROF_HEAP_H
#define QPROF_HEAP_H

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>

/* Lists the live blocks up to the first damage, which it names. `memory` is 64 KiB and may hold
 * anything; `descriptor` is the address in a QP_MARK_HEAP mark. JSON null if no heap is set up. */
cJSON *heap_describe(const uint8_t *memory, uint16_t descriptor);

/* The first damaged block. */
typedef struct {
    const char *message; /* NULL if there is none */
    uint16_t header, owner;
    unsigned header_bytes;
} HeapFault;

HeapFault heap_fault(const uint8_t *memory, uint16_t descriptor);

/* Whether a pointer in the zero page is one of those that the heap's own code stores through. */
bool heap_has_pointer(const uint8_t *memory, uint16_t descriptor, uint16_t pointer);

#endif
