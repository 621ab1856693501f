/* Keeps the entries that wait in each queue, and times them as they leave. */
#include "sim/analysis/books/queues.h"

/* No 6502 can hold more; a deeper queue has an exit that we were not told of. */
enum { QUEUE_LIMIT = 1 << 14 };

static void handler_clear(QueueHandler *handler) {
    time_stats_clear(&handler->latency);
    blame_clear(&handler->worst);
}

static void handler_free(void *handler) {
    if (handler)
        handler_clear(handler);
    g_free(handler);
}

static void queue_free(void *data) {
    Queue *queue = data;
    g_queue_clear_full(&queue->waiting, g_free);
    handler_clear(&queue->unhandled);
    g_ptr_array_unref(queue->handlers);
    g_free(queue);
}

void queues_init(Queues *queues, const Window *window, Hazards *hazards, History *history) {
    *queues = (Queues){window, hazards, history, g_ptr_array_new_with_free_func(queue_free)};
}

void queues_deinit(Queues *queues) { g_ptr_array_unref(queues->list); }

void queues_follow(Queues *queues, const GPtrArray *kinds) {
    for (guint index = queues->list->len; index < kinds->len; index++) {
        Queue queue = {.index = index,
                       .kind = kinds->pdata[index],
                       .handlers = g_ptr_array_new_with_free_func(handler_free)};
        g_ptr_array_add(queues->list, g_memdup2(&queue, sizeof queue));
    }
}

/* Takes the oldest entry with this key. With none, the ticket has no poster. */
static Ticket queue_take(Queue *queue, uint32_t key) {
    queue->has_served = true;
    for (GList *link = queue->waiting.head; link; link = link->next) {
        const Posted *posted = link->data;
        if (posted->key == key) {
            Ticket ticket = posted->ticket;
            g_free(link->data);
            g_queue_delete_link(&queue->waiting, link);
            return ticket;
        }
    }
    return (Ticket){.queue = queue};
}

/* A queue with no keys passes 0 for every key. */
static void queues_post(Queues *queues, Queue *queue, uint32_t key, Time now, uint16_t pc,
                        const Task *poster) {
    if (queue->kind->by_slot && queue_take(queue, key).poster)
        queue->overwritten += window_has(queues->window, now.ticks);
    if (queue->waiting.length == QUEUE_LIMIT) {
        queue->lost_track = true;
        g_free(g_queue_pop_head(&queue->waiting));
    }
    Posted posted = {{queue, now, poster}, key, pc, false};
    g_queue_push_tail(&queue->waiting, g_memdup2(&posted, sizeof posted));
    if (window_has(queues->window, now.ticks)) {
        queue->posted++;
        queue->max_depth = MAX(queue->max_depth, queue->waiting.length);
    }
}

static void queues_drop(Queues *queues, Queue *queue, Scene scene) {
    queue->dropped += window_has(queues->window, scene.tick);
    hazards_raise(queues->hazards, HAZARD_QUEUE_OVERFLOW, queue->index, 1, scene,
                  "queue %s was full and refused an entry from %s", queue->kind->name,
                  scene.task->name);
}

static QueueHandler *handler_for(Queue *queue, const Task *task) {
    if (!task)
        return &queue->unhandled;
    if (task->index >= queue->handlers->len)
        g_ptr_array_set_size(queue->handlers, (gint)task->index + 1);
    if (!queue->handlers->pdata[task->index])
        queue->handlers->pdata[task->index] =
            g_memdup2(&(QueueHandler){.task = task}, sizeof(QueueHandler));
    return queue->handlers->pdata[task->index];
}

G_GNUC_NO_INLINE void queues_served(Queues *queues, const Ticket *ticket, const Task *task,
                                    Time now) {
    if (!window_has(queues->window, now.ticks))
        return;
    QueueHandler *handler = handler_for(ticket->queue, task);
    ticket->queue->dispatched++;
    handler->dispatched++;
    uint64_t posted = ticket->posted.ticks;
    if (!ticket->poster || !window_has(queues->window, posted))
        return;
    time_stats_add(&handler->latency, time_sub(now, ticket->posted), posted);
    blame_offer(&handler->worst, queues->history, posted, now.ticks);
    if (task)
        window_span(queues->window,
                    (Span){SPAN_QUEUE, task->index, ticket->poster->index, ticket->queue->index,
                           posted, now.ticks, now.cycles - ticket->posted.cycles});
}

uint64_t queues_check_starvation(Queues *queues, uint64_t patience, Scene now) {
    uint64_t next = UINT64_MAX;
    EACH_POINTER (Queue, queue, queues->list) {
        /* For all we know, an inferred queue's entries are timers, or have been cancelled. */
        bool is_urgent = queue->kind->has_jobs && !queue->kind->inferred;
        is_urgent |= queue->kind->needs_serving && !queue->has_served;
        for (GList *link = queue->waiting.head; link && is_urgent; link = link->next) {
            Posted *posted = link->data;
            uint64_t due = posted->ticket.posted.ticks + patience;
            if (due > now.tick) {
                next = MIN(next, due);
                break;
            }
            if (!posted->starved)
                hazards_raise(queues->hazards, HAZARD_STARVATION, queue->index, 1,
                              (Scene){due, posted->pc, now.task, posted->ticket.poster},
                              "a %s that %s posted to queue %s has waited a second",
                              queue->kind->has_jobs ? "job" : "request",
                              posted->ticket.poster->name, queue->kind->name);
            posted->starved = true;
        }
    }
    return next;
}

static void queues_dispatch(Queues *queues, Queue *queue, const Record *record, Time now,
                            Ticket *held) {
    Ticket ticket = queue->kind->by_depth || queue->kind->by_slot
                        ? queue->released
                        : queue_take(queue, (uint32_t)record->data);
    queue->released.queue = NULL;
    if (record->value)
        *held = ticket;
    else if (ticket.queue)
        queues_served(queues, &ticket, NULL, now);
}

static void queues_release(Queues *queues, Queue *queue, uint32_t key, Time start) {
    Ticket ticket = queue_take(queue, key);
    if (queue->kind->by_slot && !ticket.poster) /* it only looked at an empty slot */
        return;
    if (queue->released.queue) /* an entry that no dispatch has followed had no handler */
        queues_served(queues, &(Ticket){.queue = queue}, NULL, start);
    queue->released = ticket;
}

void queues_take(Queues *queues, const Record *record, Time now, const Task *task, Ticket *held) {
    Queue *queue = queues->list->pdata[record->target];
    /* The record of a counter's change comes at the end of the store, and says how long that was.
     */
    Time start = time_sub(now, tally_time(record->end - record->start));
    if (record->kind == LOG_POST)
        queues_post(queues, queue, (uint32_t)record->data, start, record->pc, task);
    else if (record->kind == LOG_DISPATCH)
        queues_dispatch(queues, queue, record, now, held);
    else if (record->kind == LOG_RELEASE)
        queues_release(queues, queue, (uint32_t)record->data, start);
    else if (record->kind == LOG_DROP)
        queues_drop(queues, queue, (Scene){now.ticks, record->pc, task, NULL});
    else
        g_queue_clear_full(&queue->waiting, g_free);
}
