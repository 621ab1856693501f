/* Each stretch of time goes to a run, its task's row, the frame, the history and the timelines. */
#include "sim/analysis/books/turns.h"

static void start_run(Turns *turns, Run *run, Time now) {
    Task *task = run->task;
    run->started = true;
    run->start_tick = now.ticks;
    if (G_UNLIKELY(run->ticket.queue))
        queues_served(turns->queues, &run->ticket, task, now);
    if (!window_has(turns->window, now.ticks) || run->uncounted)
        return;
    if (task->runs++)
        stats_add(&task->period_ticks, now.ticks - task->last_start_tick, task->last_start_tick);
    task->last_start_tick = now.ticks;
}

void turns_end_run(Turns *turns, Run *run, Time now) {
    if (!run->started && run->task->kind == TASK_THREAD) /* it gave way again at once */
        start_run(turns, run, now);
    if (run->started && !run->unsampled && !run->uncounted &&
        window_has(turns->window, run->start_tick))
        time_stats_add(&run->task->run, run->spent, run->start_tick);
}

static void send_span(const Turns *turns, const Span *span) {
    if (span->end_ticks > span->start_ticks)
        window_span(turns->window, *span);
}

static void extend_span(const Turns *turns, Span *span, SpanKind kind, Time now, bool is_new) {
    uint32_t task = turns->run->task->index;
    if (span->task != task || span->end_ticks != turns->since.ticks || is_new) {
        send_span(turns, span);
        *span = (Span){.kind = kind, .task = task, .start_ticks = turns->since.ticks};
    }
    span->end_ticks = now.ticks;
    span->cycles += now.cycles - turns->since.cycles;
}

G_GNUC_NO_INLINE static void post_spans(Turns *turns, Time now, bool is_new) {
    extend_span(turns, &turns->span, SPAN_TASK, now, is_new);
    if (turns->use == USE_WAIT)
        extend_span(turns, &turns->wait, SPAN_WAIT, now, is_new);
}

G_GNUC_NO_INLINE FLAT static void post_turn(Turns *turns, Time now) {
    Run *run = turns->run;
    Task *task = run->task;
    Time length = time_sub(now, turns->since);
    uint64_t waited = turns->use == USE_WAIT ? length.ticks : 0;
    bool is_new = !run->started;
    if (is_new)
        start_run(turns, run, turns->since);
    history_add(turns->history, task, turns->since.ticks);
    run->spent = time_add(run->spent, length);
    if (G_UNLIKELY(!turns->frame_ticks[task->index]) && length.ticks)
        turns->frame_tasks[turns->frame_task_count++] = task->index;
    turns->frame_ticks[task->index] += length.ticks;
    turns->frame_wait_ticks[task->index] += waited;
    turns->spare.waiting += waited;
    turns->spare.background += turns->background ? length.ticks - waited : 0;
    if (G_LIKELY(window_has(turns->window, turns->since.ticks))) {
        task->spent = time_add(task->spent, length);
        task->wait_ticks += waited;
        if (turns->use == USE_SWITCH)
            turns->switching = time_add(turns->switching, length);
        if (G_UNLIKELY(turns->window->timeline_count))
            post_spans(turns, now, is_new);
    }
    turns->since = now;
}

void turns_post(Turns *turns, Time now) {
    if (now.ticks != turns->since.ticks || now.cycles != turns->since.cycles)
        post_turn(turns, now);
}

static void measure_tasks(const Turns *turns, FrameLoad *load, GArray *busy) {
    const Window *window = turns->window;
    for (uint32_t i = 0; i < turns->frame_task_count; i++) {
        uint32_t index = turns->frame_tasks[i];
        Task *task = tasks_at(turns->tasks, index);
        Holding holding = {task, turns->frame_ticks[index] - turns->frame_wait_ticks[index]};
        stats_add(&task->frame_ticks, turns->frame_ticks[index],
                  window->start.ticks + load->start_ticks);
        load->busy_ticks += holding.ticks;
        load->task_count = MAX(load->task_count, index + 1);
        if (busy && holding.ticks)
            g_array_append_val(busy, holding);
    }
    if (busy)
        holdings_sort(busy);
    load->ticks = turns->frame_ticks;
    load->wait_ticks = turns->frame_wait_ticks;
    WINDOW_TELL(window, frame, load);
}

void turns_end_frame(Turns *turns, FrameLoad *load, GArray *busy) {
    if (load)
        measure_tasks(turns, load, busy);
    while (turns->frame_task_count) {
        uint32_t task = turns->frame_tasks[--turns->frame_task_count];
        turns->frame_ticks[task] = turns->frame_wait_ticks[task] = 0;
    }
}

void turns_close(Turns *turns, uint64_t frames) {
    send_span(turns, &turns->span);
    send_span(turns, &turns->wait);
    EACH_POINTER (Task, task, turns->tasks->rows)
        stats_add_many(&task->frame_ticks, 0, frames - task->frame_ticks.count);
}
