/* Reads a machine's log for a test. */
#include "tests/support/observer.h"

#include <glib.h>

enum { BATCH_RECORDS = 256 };

struct Observer {
    Cpu *cpu;
    EventHandler *handler;
    void *context;
    Tally moment; /* of the last record */
    Time time;    /* the same */
    uint64_t repeats;
    Record records[BATCH_RECORDS + LOG_SLACK];
};

static void take(Observer *observer, const Record *record) {
    Tally gap = record->end - observer->moment;
    g_assert_cmpuint(tally_ticks(gap), <, LOG_GAP_TICKS);
    Time end = observer->time = time_add(observer->time, tally_time(gap));
    observer->moment = record->end;
    if (record->kind == LOG_REPEAT)
        observer->repeats = record->data;
    Event event = {.start = time_sub(end, tally_time(record->end - record->start)),
                   .end = end,
                   .data = record->data,
                   .repeats = observer->repeats,
                   .tag = record->end,
                   .pc = record->pc,
                   .target = record->target,
                   .kind = record->kind,
                   .s = record->s,
                   .value = record->value};
    if (record->kind == LOG_RAISE)
        event.start.ticks = record->data;
    if (record->kind == LOG_FRAME)
        event.start.ticks -= record->data;
    observer->handler(observer->context, &event);
}

void observer_flush(Observer *observer) {
    Log *log = &observer->cpu->log;
    for (const Record *record = observer->records; record < log->next; record++)
        take(observer, record);
    log->next = observer->records;
}

static void drain(void *context) { observer_flush(context); }

static void tap(void *context, TapReason reason, uint16_t address) {
    Observer *observer = context;
    cpu_append(observer->cpu, LOG_TAP + reason)->target = address;
    observer_flush(observer);
}

Observer *observer_new(Cpu *cpu, EventHandler *handler, void *context) {
    Observer *observer = g_new(Observer, 1);
    observer->cpu = cpu;
    observer->handler = handler;
    observer->context = context;
    observer->moment = cpu_tally(cpu);
    observer->time = cpu_now(cpu);
    observer->repeats = 1;
    cpu->log = (Log){.next = observer->records,
                     .limit = observer->records + BATCH_RECORDS,
                     .context = observer,
                     .drain = drain,
                     .tap = tap};
    return observer;
}

void observer_free(Observer *observer) { g_free(observer); }
