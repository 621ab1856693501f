/* Reads the tables in which our runtime describes itself; see runtime/include/qp_marks.inc. */
#ifndef QPROF_MARKS_H
#define QPROF_MARKS_H

#include "sim/analysis/probes.h"

typedef struct {
    Probes *probes;
    GHashTable *tables; /* checksums of those already read */
    uint16_t heap;      /* the heap's descriptor, or 0 */
} Marks;

void marks_init(Marks *marks, Probes *probes);
void marks_deinit(Marks *marks);

/* Adds the probes and roles of every table in memory that is new. */
void marks_scan(Marks *marks);

enum { MARKS_MAGIC_0 = 0x71, MARKS_MAGIC_1 = 0xD0, MARKS_HEADER = 4 };

static inline bool marks_are_at(const uint8_t *memory, uint16_t address) {
    const uint8_t *table = memory + address;
    return table[0] == MARKS_MAGIC_0 && table[1] == MARKS_MAGIC_1 &&
           (table[3] << 8 | table[2]) == address;
}

#endif
