#include "sim/analysis/queues.h"

#include "sim/analysis/blame.h"

/* No 6502 can hold more; a deeper queue has an exit that we were not told of. */
enum { QUEUE_LIMIT = 1 << 16, SEARCH_LIMIT = 1 << 10 };

static void handler_clear(Handler *handler) {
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
    g_free(queue->name);
    g_free(queue->waiting);
    handler_clear(&queue->unhandled);
    g_ptr_array_unref(queue->handlers);
    g_free(queue);
}

void queues_init(Queues *queues, const Window *window, Hazards *hazards, GPtrArray *open_blames) {
    *queues = (Queues){window, hazards, open_blames, g_ptr_array_new_with_free_func(queue_free)};
}

void queues_deinit(Queues *queues) { g_ptr_array_unref(queues->list); }

Queue *queues_named(Queues *queues, const char *name) {
    for (guint i = 0; i < queues->list->len; i++) {
        Queue *queue = queues->list->pdata[i];
        if (g_str_equal(queue->name, name))
            return queue;
    }
    Queue *queue = g_new(Queue, 1);
    *queue = (Queue){.index = queues->list->len,
                     .name = g_strdup(name),
                     .waiting = g_new(Posted, 1),
                     .capacity = 1,
                     .has_jobs = true,
                     .handlers = g_ptr_array_new_with_free_func(handler_free)};
    g_ptr_array_add(queues->list, queue);
    return queue;
}

static Posted *waiting_at(const Queue *queue, uint32_t position) {
    return &queue->waiting[(queue->head + position) & (queue->capacity - 1)];
}

static void remove_at(Queue *queue, uint32_t position) {
    for (; position; position--)
        *waiting_at(queue, position) = *waiting_at(queue, position - 1);
    queue->head++;
    queue->depth--;
}

static void grow_queue(Queue *queue) {
    if (queue->capacity == QUEUE_LIMIT) {
        remove_at(queue, 0);
        return;
    }
    Posted *waiting = g_new(Posted, 2 * (size_t)queue->capacity);
    for (uint32_t i = 0; i < queue->depth; i++)
        waiting[i] = *waiting_at(queue, i);
    g_free(queue->waiting);
    queue->waiting = waiting;
    queue->capacity *= 2;
    queue->head = 0;
}

void queues_post(Queues *queues, Queue *queue, uint32_t key, Time now, uint16_t pc, Task *poster) {
    if (queue->depth == queue->capacity)
        grow_queue(queue);
    *waiting_at(queue, queue->depth++) = (Posted){{queue, now, poster}, key, pc, false};
    if (window_has(queues->window, now.ticks)) {
        queue->posted++;
        queue->max_depth = MAX(queue->max_depth, queue->depth);
    }
}

void queues_drop(Queues *queues, Queue *queue, Scene scene) {
    queue->dropped += window_has(queues->window, scene.tick);
    hazards_raise(queues->hazards, HAZARD_QUEUE_OVERFLOW, queue->index, 1, scene,
                  "queue %s was full and refused an entry from %s", queue->name, scene.task->name);
}

void queue_flush(Queue *queue) { queue->depth = 0; }

uint64_t queue_oldest_tick(const Queue *queue) {
    return queue->depth ? waiting_at(queue, 0)->ticket.posted.ticks : INT64_MAX;
}

Ticket queue_take(Queue *queue, uint32_t key) {
    for (uint32_t i = 0; i < MIN(queue->depth, SEARCH_LIMIT); i++) {
        if (waiting_at(queue, i)->key == key) {
            Ticket ticket = waiting_at(queue, i)->ticket;
            remove_at(queue, i);
            return ticket;
        }
    }
    return (Ticket){.queue = queue};
}

static Handler *handler_for(Queue *queue, const Task *task) {
    if (!task)
        return &queue->unhandled;
    if (task->index >= queue->handlers->len)
        g_ptr_array_set_size(queue->handlers, (gint)task->index + 1);
    if (!queue->handlers->pdata[task->index])
        queue->handlers->pdata[task->index] = g_memdup2(&(Handler){.task = task}, sizeof(Handler));
    return queue->handlers->pdata[task->index];
}

G_GNUC_NO_INLINE void queues_served(Queues *queues, const Ticket *ticket, const Task *task,
                                    Time now) {
    if (!window_has(queues->window, now.ticks))
        return;
    Handler *handler = handler_for(ticket->queue, task);
    ticket->queue->dispatched++;
    handler->dispatched++;
    uint64_t posted = ticket->posted.ticks;
    if (!ticket->poster || !window_has(queues->window, posted))
        return;
    time_stats_add(&handler->latency, time_sub(now, ticket->posted), posted);
    blame_offer(&handler->worst, queues->open_blames, posted, now.ticks);
    if (task)
        window_span(queues->window,
                    (Span){SPAN_QUEUE, task->index, ticket->poster->index, ticket->queue->index,
                           posted, now.ticks, now.cycles - ticket->posted.cycles});
}

void queues_check_starvation(Queues *queues, uint64_t tick, Scene now) {
    for (guint i = 0; i < queues->list->len; i++) {
        Queue *queue = queues->list->pdata[i];
        uint32_t old = 0;
        while (old < MIN(queue->depth, SEARCH_LIMIT) &&
               waiting_at(queue, old)->ticket.posted.ticks <= tick) {
            Posted *posted = waiting_at(queue, old++);
            if (!posted->starved && queue->has_jobs)
                hazards_raise(queues->hazards, HAZARD_STARVATION, queue->index, 1,
                              (Scene){now.tick, posted->pc, now.task, posted->ticket.poster},
                              "a job that %s posted to queue %s has waited a second",
                              posted->ticket.poster->name, queue->name);
            posted->starved = true;
        }
    }
}
