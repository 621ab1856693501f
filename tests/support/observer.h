#ifndef QPROF_TESTS_OBSERVER_H
#define QPROF_TESTS_OBSERVER_H

#include "sim/event.h"

/* An observer with one handler for every kind of event. */
static inline Observer observer_make(void *context, FlowHandler *flows, EventHandler *event) {
    Observer observer = {context, flows, {0}};
    for (size_t kind = 0; kind < EVENT_KINDS; kind++)
        observer.events[kind] = event;
    return observer;
}

#endif
