/* The compacting heap. qprof-memory(3) is the reference.
 *
 * A block is reached through its owner, a pointer outside the heap that only the heap writes.
 * `owner` arguments are that pointer's address. Copies of it go stale when blocks move.
 *
 * No call may interrupt another, so threads that share the heap make each call inside a critical
 * section or under one lock. In static mode only tidying and qp_heap_resize() move a block. */
#ifndef QP_HEAP_H
#define QP_HEAP_H

#include "qp.h"

#define QP_HEAP_STATIC 0 /* compacts only on request; the mode after qp_heap_init() */
#define QP_HEAP_MESSY 1  /* ... and when a claim does not fit */
#define QP_HEAP_TIDY 2   /* ... and on every release */

#define QP_BLOCK_FIXED 0x01     /* never moved */
#define QP_BLOCK_INTERRUPT 0x02 /* moved with interrupts masked */

/* The flags of a block from qp_heap_claim_as(). Set QP_BLOCK_FIXED here to pin it for a while. */
#define QP_BLOCK_FLAGS(data) (((unsigned char *)(data))[-2])

#define QP_HEAP_STEP_MIN 4000 /* the fewest cycles that qp_heap_tidy_step() accepts */

typedef struct {
    void *owner; /* NULL for none, which fixes the block */
    unsigned size;
    unsigned char flags;
    unsigned char align; /* the alignment less one: 0, 1, 3 ... 255 */
    char name[9];
    void *data;      /* a result */
    unsigned number; /* a result: how many live blocks lie below it */
} qp_block;

qp_status __fastcall__ qp_heap_init(void *area, unsigned size);
qp_status qp_heap_done(void); /* releases every block and the area */
qp_status __fastcall__ qp_heap_set_mode(unsigned char mode);

/* A failed claim zeroes the owner. A failed resize keeps the block and its contents. */
qp_status __fastcall__ qp_heap_claim(void *owner, unsigned size);
qp_status __fastcall__ qp_heap_claim_as(qp_block *block);
qp_status __fastcall__ qp_heap_release(void *owner);
qp_status __fastcall__ qp_heap_resize(void *owner, unsigned size);

qp_status qp_heap_tidy(void);
/* Tidies for at most `cycles`. QP_BUSY until a round is complete; then QP_OK, or QP_FULL if a
 * block was too large to move in one step. */
qp_status __fastcall__ qp_heap_tidy_step(unsigned cycles);
unsigned qp_heap_space(void); /* free bytes, holes included */

/* Each finds a block by one field (data, number or name) and fills in the others. */
qp_status __fastcall__ qp_heap_describe(qp_block *block);
qp_status __fastcall__ qp_heap_describe_number(qp_block *block);
qp_status __fastcall__ qp_heap_describe_name(qp_block *block);
/* QP_OK, or QP_DAMAGED with the first damaged block's number, data and name. */
qp_status __fastcall__ qp_heap_check(qp_block *damaged);

#endif
