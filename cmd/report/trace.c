/* The `trace` format: Chrome trace events, with a track for each task.
 *
 * A busy run has millions of events, so they are assembled from ready-made pieces, not by printf.
 */
#include "cmd/report/formats.h"
#include "cmd/report/spool.h"

#include <string.h>

enum { TRACK_FRAMES = 1, TRACK_SWITCHES, TRACK_SUZY, TRACK_WAITING, TRACK_FIRST_TASK };

/* Times are microseconds with four decimals, which a tick of 1/16 needs. */
enum { TIME_SCALE = 10000, FLUSH_BYTES = 1 << 16, FIXED_BYTES = 1024, NAMES_PER_SPAN = 5 };

typedef struct {
    FILE *out;
    uint64_t tick_scale; /* ten-thousandths of a microsecond in a tick */
    uint64_t waits;      /* in queues so far */
    GPtrArray *tasks;    /* GString: names as JSON strings */
    GPtrArray *queues;
    size_t longest_name;
    char *buffer, *end;
} TraceFile;

static inline char *put_bytes(char *out, const char *bytes, size_t size) {
    return (char *)memcpy(out, bytes, size) + size;
}

#define PUT(out, literal) put_bytes(out, literal, sizeof(literal) - 1)

static inline char *put_name(char *out, const GPtrArray *names, uint32_t index) {
    const GString *name = names->pdata[index];
    return put_bytes(out, name->str, name->len);
}

static inline char *put_number(char *out, uint64_t number) {
    char *end = out + 1;
    for (uint64_t power = 10; power <= number; power *= 10)
        end++;
    for (char *digit = end; digit > out; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

static inline char *put_time(char *out, const TraceFile *trace, uint64_t ticks) {
    uint64_t time = ticks * trace->tick_scale;
    unsigned fraction = (unsigned)(time % TIME_SCALE);
    out = put_number(out, time / TIME_SCALE);
    if (fraction) {
        *out++ = '.';
        for (unsigned place = TIME_SCALE / 10; place; place /= 10)
            *out++ = (char)('0' + fraction / place % 10);
    }
    return out;
}

/* Follows an event's phase and name. */
static char *put_place(char *out, const TraceFile *trace, uint32_t track, uint64_t ticks) {
    out = put_number(PUT(out, ",\"pid\":1,\"tid\":"), track);
    return put_time(PUT(out, ",\"ts\":"), trace, ticks);
}

/* The same for a slice; leaves its `args` open. */
static char *put_extent(char *out, const TraceFile *trace, uint32_t track, const Span *span) {
    out = put_place(out, trace, track, span->start_ticks);
    out = put_time(PUT(out, ",\"dur\":"), trace, span->end_ticks - span->start_ticks);
    return PUT(out, ",\"args\":{");
}

static char *put_task(char *out, const TraceFile *trace, const Span *span) {
    out =
        put_name(PUT(out, ",\n{\"ph\":\"X\",\"cat\":\"task\",\"name\":"), trace->tasks, span->task);
    out = put_extent(out, trace, TRACK_FIRST_TASK + span->task, span);
    return PUT(put_number(PUT(out, "\"cycles\":"), span->cycles), "}}");
}

static char *put_switch(char *out, const TraceFile *trace, const Span *span) {
    out = PUT(out, ",\n{\"ph\":\"X\",\"cat\":\"switch\",\"name\":\"switch\"");
    out = put_extent(out, trace, TRACK_SWITCHES, span);
    out = put_number(PUT(out, "\"cost_cycles\":"), span->cycles);
    out = put_name(PUT(out, ",\"from\":"), trace->tasks, span->other);
    return PUT(put_name(PUT(out, ",\"to\":"), trace->tasks, span->task), "}}");
}

/* Suzy's drawing, or a wait. */
static char *put_pause(char *out, const TraceFile *trace, const Span *span) {
    bool is_suzy = span->kind == SPAN_SUZY;
    out = is_suzy ? PUT(out, ",\n{\"ph\":\"X\",\"cat\":\"suzy\",\"name\":\"drawing\"")
                  : PUT(out, ",\n{\"ph\":\"X\",\"cat\":\"wait\",\"name\":\"waiting\"");
    out = put_extent(out, trace, is_suzy ? TRACK_SUZY : TRACK_WAITING, span);
    return PUT(put_name(PUT(out, "\"task\":"), trace->tasks, span->task), "}}");
}

/* One end of a wait in a queue (phases b and e), or of its arrow (s and f). Leaves it open. */
static char *put_queue_end(char *out, const TraceFile *trace, const Span *span, char phase) {
    bool is_post = phase == 'b' || phase == 's';
    out = PUT(out, ",\n{\"ph\":\"");
    *out++ = phase;
    out = put_name(PUT(out, "\",\"cat\":\"queue\",\"name\":"), trace->queues, span->queue);
    out = put_number(PUT(out, ",\"id\":"), trace->waits);
    return put_place(out, trace, TRACK_FIRST_TASK + (is_post ? span->other : span->task),
                     is_post ? span->start_ticks : span->end_ticks);
}

static char *put_queue(char *out, TraceFile *trace, const Span *span) {
    trace->waits++;
    out = put_queue_end(out, trace, span, 'b');
    out = put_name(PUT(out, ",\"args\":{\"job\":"), trace->tasks, span->task);
    out = PUT(put_number(PUT(out, ",\"latency_cycles\":"), span->cycles), "}}");
    out = PUT(put_queue_end(out, trace, span, 'e'), ",\"args\":{}}");
    out = PUT(put_queue_end(out, trace, span, 's'), "}");
    return PUT(put_queue_end(out, trace, span, 'f'), ",\"bp\":\"e\"}");
}

static char *put_frame(char *out, const TraceFile *trace, const Span *span) {
    out = put_number(PUT(out, ",\n{\"ph\":\"X\",\"cat\":\"frame\",\"name\":\"frame "), span->other);
    out = put_extent(PUT(out, "\""), trace, TRACK_FRAMES, span);
    out = put_number(PUT(out, "\"busy_ticks\":"), span->cycles);
    out = span->task ? PUT(out, ",\"presented\":true}}") : PUT(out, ",\"presented\":false}}");
    out = PUT(out, ",\n{\"ph\":\"C\",\"cat\":\"frame\",\"name\":\"busy\"");
    out = PUT(put_place(out, trace, TRACK_FRAMES, span->start_ticks), ",\"args\":{\"percent\":");
    return PUT(put_number(out, 100 * span->cycles / MAX(span->end_ticks - span->start_ticks, 1)),
               "}}");
}

static void flush(TraceFile *trace) {
    fwrite(trace->buffer, 1, (size_t)(trace->end - trace->buffer), trace->out);
    trace->end = trace->buffer;
}

static void put_span(void *context, const Span *span) {
    TraceFile *trace = context;
    switch ((unsigned)span->kind) {
    case SPAN_TASK:
        trace->end = put_task(trace->end, trace, span);
        break;
    case SPAN_SWITCH:
        trace->end = put_switch(trace->end, trace, span);
        break;
    case SPAN_SUZY:
    case SPAN_WAIT:
        trace->end = put_pause(trace->end, trace, span);
        break;
    case SPAN_QUEUE:
        trace->end = put_queue(trace->end, trace, span);
        break;
    case SPAN_FRAME:
        trace->end = put_frame(trace->end, trace, span);
        break;
    default:
        break;
    }
    if (trace->end - trace->buffer >= FLUSH_BYTES)
        flush(trace);
}

static void free_string(void *string) { g_string_free(string, true); }

static GPtrArray *quoted_names(TraceFile *trace, const cJSON *figures, const char *list) {
    GPtrArray *names = g_ptr_array_new_with_free_func(free_string);
    FOR_EACH (entry, figures, list) {
        g_autofree char *name = quote_json_string(figure_text(entry, "name"));
        g_ptr_array_add(names, g_string_new(name));
        trace->longest_name = MAX(trace->longest_name, strlen(name));
    }
    return names;
}

static void name_track(FILE *out, unsigned track, const char *quoted) {
    static const char START[] =
        ",\n{\"ph\":\"M\",\"cat\":\"__metadata\",\"ts\":0,\"pid\":1,\"tid\"";
    fprintf(out, "%s:%u,\"name\":\"thread_name\",\"args\":{\"name\":%s}}", START, track, quoted);
    fprintf(out, "%s:%u,\"name\":\"thread_sort_index\",\"args\":{\"sort_index\":%u}}", START, track,
            track);
}

static void put_heading(const TraceFile *trace, const cJSON *figures) {
    g_autofree char *program = quote_json_string(figure_text(figures, "program.file"));
    fprintf(trace->out,
            "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{\"ph\":\"M\",\"cat\":\"__metadata\","
            "\"ts\":0,\"pid\":1,\"tid\":0,\"name\":\"process_name\",\"args\":{\"name\":%s}}",
            program);
    FOR_EACH (note, figures, "notes") {
        g_autofree char *message = quote_json_string(figure_text(note, "message"));
        fprintf(trace->out,
                ",\n{\"ph\":\"i\",\"s\":\"p\",\"cat\":\"note\",\"ts\":0,\"pid\":1,\"tid\":0,"
                "\"name\":\"Note\",\"args\":{\"message\":%s}}",
                message);
    }
    if (figure(figures, "frames"))
        name_track(trace->out, TRACK_FRAMES, "\"Frames\"");
    if (figure_or_zero(figures, "switches.count") > 0)
        name_track(trace->out, TRACK_SWITCHES, "\"Switches\"");
    if (figure_or_zero(figures, "bus.suzy") > 0)
        name_track(trace->out, TRACK_SUZY, "\"Suzy\"");
    name_track(trace->out, TRACK_WAITING, "\"Waiting\"");
    for (unsigned i = 0; i < trace->tasks->len; i++)
        name_track(trace->out, TRACK_FIRST_TASK + i, ((GString *)trace->tasks->pdata[i])->str);
}

void trace_open(Writer *writer) {
    writer->timeline = (Timeline){spool_new(), spool_span, spool_frame, .restart = spool_restart};
}

void trace_close(Writer *writer) { spool_free(writer->timeline.context); }

bool trace_write(Writer *writer, const Report *report, GError **error) {
    double ticks_per_second = figure_number(report->figures, "run.ticks_per_second");
    TraceFile trace = {.out = writer->out,
                       .tick_scale = (uint64_t)(1e6 * TIME_SCALE / ticks_per_second)};
    g_autoptr(GPtrArray) tasks = quoted_names(&trace, report->figures, "tasks");
    g_autoptr(GPtrArray) queues = quoted_names(&trace, report->figures, "queues");
    g_autofree char *buffer =
        g_malloc(FLUSH_BYTES + FIXED_BYTES + NAMES_PER_SPAN * trace.longest_name);
    trace.tasks = tasks;
    trace.queues = queues;
    trace.buffer = trace.end = buffer;

    put_heading(&trace, report->figures);
    if (!spool_replay(writer->timeline.context, put_span, &trace, error))
        return false;
    flush(&trace);
    fputs("\n]}\n", writer->out);
    return true;
}
