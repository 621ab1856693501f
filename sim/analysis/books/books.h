/* Reads the log behind the flow, and charges every cycle and tick to one task and one function. */
#ifndef QPROF_BOOKS_H
#define QPROF_BOOKS_H

#include "sim/analysis/books/calltree.h"
#include "sim/analysis/books/changes.h"
#include "sim/analysis/books/interrupts.h"
#include "sim/analysis/books/pictures.h"
#include "sim/analysis/books/sprites.h"
#include "sim/analysis/books/switches.h"
#include "sim/analysis/books/turns.h"
#include "sim/analysis/books/zones.h"
#include "sim/analysis/flow/flow.h"
#include "sim/analysis/hazards/watchers.h"

/* What the books have found, for the report to read. */
typedef struct {
    Window window;
    Tasks tasks;
    Hazards hazards;
    Queues queues;
    Zones zones;
    Changes changes;
    Interrupts interrupts;
    Frames frames;
    Pictures pictures;
    Sprites sprites;
    Switches switches;
    Turns turns;
    CallTree tree;
    Arcs sleeps; /* the busy time that each instruction slept, as a call of function 0 */
} Accounts;

/* Where the books look up what the records refer to. */
typedef struct {
    const Machine *machine; /* for what it says of itself */
    const Symbols *symbols;
    const RunSpec *spec;
    const Flow *flow;
    const Functions *functions;
    const Probes *probes;
    Code *code;
    Hindsight *hindsight;
} References;

typedef struct Books Books;

Books *books_new(References references);
void books_free(Books *books);

Accounts *books_accounts(Books *books);

/* Before the first record, whose time counts from `tally`. The stack pointer is at `s`. */
void books_open(Books *books, Watchers *watchers, Tally tally, uint8_t s);

/* Takes the records up to `end`. The flow has had those, and some that follow them. */
void books_take(Books *books, const Record *record, const Record *end);

/* After the last record; `exited` if the program ended the run. */
void books_close(Books *books, bool exited);

#endif
