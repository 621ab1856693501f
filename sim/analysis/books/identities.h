/* Lets the variable of --current-thread say which row a thread is. */
#ifndef QPROF_IDENTITIES_H
#define QPROF_IDENTITIES_H

#include "sim/analysis/tasks.h"

typedef struct Identities Identities;

Identities *identities_new(Tasks *tasks, const Symbols *symbols, bool by_value_alone);
void identities_free(Identities *identities);

/* The variable has this value. */
void identities_note(Identities *identities, uint32_t value);

/* The row that this value has had with this entry, or NULL. */
Task *identities_known_row(const Identities *identities, uint16_t entry);

/* The row for a thread that has `row` so far, and has just got the CPU. */
Task *identities_row(Identities *identities, Task *row);

#endif
