/* Tells a change that the program makes from one that chance does, by running it again. */
#ifndef QPROF_CHANCE_H
#define QPROF_CHANCE_H

#include "cmd/program/program.h"

/* OLD or NEW. */
typedef struct {
    const Program *program; /* NULL for a saved report */
    const Report *report;   /* a saved one has only figures */
} Contender;

/* Revises the verdicts among a result's changes, and says how many further runs that took. */
void chance_review(cJSON *result, Contender before, Contender after);

#endif
