/* The pieces that have been cut off chains. Most are never heard of again. A return into one shows
 * that the flow was wrong to cut it, and what it should have known. */
#ifndef QPROF_SCRAPS_H
#define QPROF_SCRAPS_H

#include "sim/analysis/flow/chain.h"
#include "sim/analysis/hindsight.h"

typedef enum {
    SCRAP_PASSED,   /* S had passed these calls, so they were taken to be over */
    SCRAP_LEFT,     /* a tag led to a place beneath them */
    SCRAP_REPLACED, /* a whole thread, whose place a new one with its entry and stack took */
} ScrapKind;

typedef struct Scraps Scraps;

Scraps *scraps_new(Hindsight *hindsight);
void scraps_free(Scraps *scraps);

/* Keeps the links from `first` up. `by` is the instruction that cut them, or for a whole thread the
 * place by which it left. */
void scraps_keep(Scraps *scraps, const Chain *chain, const Link *first, ScrapKind kind,
                 uint16_t by);

/* The instruction at `pc` has transferred control with this tag, which no thread has. `mark` is the
 * stack mark that it was made in, or NULL. If a scrap has the tag, learns from that. */
void scraps_consult(Scraps *scraps, Tag tag, uint16_t pc, const Link *mark);

/* A job has been entered with this tag, so the scrap that has it was only that job asleep. */
void scraps_forget(Scraps *scraps, Tag tag);

#endif
