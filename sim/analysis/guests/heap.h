/* The runtime's heap, as it stands in a program's memory. */
#ifndef QPROF_HEAP_H
#define QPROF_HEAP_H

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>

/* Lists the live blocks up to the first damage, which it names. `memory` is 64 KiB and may hold
 * anything; `descriptor` is the address in a QP_MARK_HEAP mark. JSON null if no heap is set up. */
cJSON *heap_describe(const uint8_t *memory, uint16_t descriptor);

/* Where the heap's variables lie in the zero page. */
uint16_t heap_variables(const uint8_t *memory, uint16_t descriptor);

/* Whether the instruction at `pc` is the heap's own, and stores through one of its pointers, as
 * does all that makes a header or an owner. */
bool heap_lays_out(const uint8_t *memory, uint16_t descriptor, uint16_t pc);

/* Whether it is that, or another of the heap's own stores. */
bool heap_owns_store(const uint8_t *memory, uint16_t descriptor, uint16_t pc);

typedef struct {
    uint16_t first, count;
} HeapBytes;

/* The bytes that such an instruction is about to make part of a header or an owner. */
HeapBytes heap_laid_out(const uint8_t *memory, uint16_t descriptor, uint16_t pc, uint8_t y);

typedef enum {
    HEAP_SOUND,
    HEAP_GUARD,
    HEAP_OWNER,
    HEAP_GUARD_OR_OWNER, /* a plain block's guard is its owner's address */
    HEAP_LENGTH,
    HEAP_CLAIMED_TWICE,
} HeapHarm;

const char *heap_harm_text(HeapHarm harm);

typedef struct {
    HeapHarm harm;
    uint16_t block; /* the address of its data; 0 if no block is concerned */
} HeapFault;

/* The block whose header or owner holds an address, and the damage that a store there has done. */
HeapFault heap_fault_at(const uint8_t *memory, uint16_t descriptor, uint16_t address);

/* The damage that the heap's instruction at `pc` begins, by a claim for an owner that has a block.
 */
HeapFault heap_fault_of_claim(const uint8_t *memory, uint16_t descriptor, uint16_t pc);

#endif
