/* Routes that are worth coming back to, and which of them to try next. */
#ifndef QPROF_LEADS_H
#define QPROF_LEADS_H

#include "cmd/search/stretch.h"

typedef struct {
    Route *route;           /* NULL for an empty place */
    GPtrArray *checkpoints; /* on the way; the older, the further apart */
    uint64_t frame;
    double merit;
    unsigned trait;  /* as a Peak has it */
    unsigned tries;  /* since it was found */
    unsigned serial; /* higher for a later find */
    bool is_offered;
} Lead;

typedef struct {
    size_t count;
    double rank_power; /* how steeply the better leads are preferred; 0 to go by merit alone */
    double patience;   /* after this many tries, a lead has a quarter of its weight */
    Lead all[];
} Leads;

Leads *leads_new(size_t count, double rank_power, double patience);
void leads_free(Leads *leads);
void lead_clear(Lead *lead);

/* One at random, by merit and by how little it has been tried. NULL if there is none. */
Lead *leads_draw(Leads *leads, GRand *random);

/* An empty place, or else the lead that is least likely to be drawn. */
Lead *leads_weakest(Leads *leads);

/* The lead with this trait; or else an empty place, or the lead with the least merit. */
Lead *leads_for_trait(Leads *leads, unsigned trait);

double leads_highest_merit(const Leads *leads);

#endif
