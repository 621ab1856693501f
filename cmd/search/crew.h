/* Runs batches of tasks on all cores. What a task does must not depend on which core takes it. */
#ifndef QPROF_CREW_H
#define QPROF_CREW_H

#include "cmd/search/scout.h"

typedef struct Crew Crew;

/* `random` is the task's own: it follows from the crew's seed and the number of tasks before it. */
typedef void CrewTask(void *context, Scout *scout, GRand *random);

Crew *crew_new(const Program *program, unsigned cores, uint64_t seed);
void crew_free(Crew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crew, crew_free)

void crew_start(Crew *crew, CrewTask *task, void *context);

/* Returns when every task has ended. */
void crew_wait(Crew *crew);

#endif
