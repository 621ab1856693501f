/* Programs written as text, for EPROM programmers and monitors: Intel HEX and Motorola S-records.
 */
#ifndef QPROF_HEX_RECORDS_H
#define QPROF_HEX_RECORDS_H

#include "sim/image/image.h"

typedef struct {
    uint8_t memory[MEMORY_SIZE];
    bool is_filled[MEMORY_SIZE];
    uint32_t start; /* from a start record; MEMORY_SIZE if there is none */
} HexRecords;

/* Whether one of the first lines is a record of either kind. */
bool hex_records_recognise(const char *text);

/* Cuts `text` up. `records` starts as zeros. Messages start with the line's number. */
bool hex_records_parse(HexRecords *records, char *text, GError **error);

#endif
