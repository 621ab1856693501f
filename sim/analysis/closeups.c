/* Takes the pictures in time order, so that one rerun serves those that lie close together. */
#include "sim/analysis/closeups.h"

#include "sim/analysis/overdraw.h"

/* A longer picture is left out. Running on is cheaper than seeking across a shorter gap. */
enum { LONGEST_CYCLES = 1 << 23, NEAR_CYCLES = 1 << 19 };

static void closeup_clear(void *pointer) {
    Closeup *closeup = pointer;
    g_free(closeup->screen);
    g_free(closeup->overdraw);
    g_array_unref(closeup->code);
}

static gint compare_starts(const void *left, const void *right) {
    const Picture *a = left, *b = right;
    return COMPARE(a->start.ticks, b->start.ticks);
}

static gint compare_closeups(const void *left, const void *right) {
    const Closeup *a = left, *b = right;
    return COMPARE(b->work_ticks, a->work_ticks);
}

static GArray *choose_pictures(const Pictures *pictures, const Report *report) {
    const cJSON *frames = cJSON_GetObjectItem(report->figures, "frames");
    double interval = cJSON_GetNumberValue(cJSON_GetObjectItem(frames, "picture_interval"));
    GArray *chosen = array_of(Picture);
    g_array_append_vals(chosen, pictures->worst->data, pictures->worst->len);
    EACH (const Picture, picture, pictures->slow)
        if ((double)picture->frames > interval)
            g_array_append_vals(chosen, picture, 1);
    g_array_sort(chosen, compare_starts);
    return chosen;
}

/* Of the instructions that have been at one address, the one that is there now gets the cost. */
static GArray *share_code(const Cpu *cpu, const Report *report) {
    GArray *shares = array_of(CodeShare);
    g_autofree bool *taken = g_new0(bool, MEMORY_SIZE);
    for (guint i = 0; i < report->code->len; i++) {
        const CodeCost *code = &g_array_index(report->code, CodeCost, i);
        AddressCost cost = cpu_cost(cpu, code->address);
        if (!cost.count || taken[code->address] || cpu->memory[code->address] != code->bytes[0] ||
            (code->overlay != NO_OVERLAY &&
             code->overlay != symbols_overlay_at(report->symbols, code->address, cpu->memory)))
            continue;
        taken[code->address] = true;
        array_add(shares, CodeShare, i, cost.count, cost.cycles);
    }
    return shares;
}

/* Looks ahead until that frame has been shown, and comes back. */
static Screen *await_screen(Rerun *rerun, uint64_t frame) {
    Machine *machine = rerun_machine(rerun);
    g_autoptr(MachineSnapshot) here = machine_snapshot(machine);
    Screen *screen = NULL;
    while (machine->frames <= frame &&
           rerun_advance(rerun, (Time){UINT64_MAX / 2, UINT64_MAX / 2}, (RerunReader){0}))
        continue;
    if (machine->frames > frame)
        machine->ops->screen(machine, screen = g_new(Screen, 1));
    machine_restore(machine, here);
    return screen;
}

GArray *closeups_take(const Session *session, const Report *report) {
    const Accounts *accounts = books_accounts(session->books);
    g_autoptr(GArray) chosen = choose_pictures(&accounts->pictures, report);
    g_autoptr(Rerun) rerun = rerun_new(&session->waypoints);
    Cpu *cpu = &session->machine->cpu;
    GArray *closeups = array_of(Closeup);
    g_array_set_clear_func(closeups, closeup_clear);
    for (guint i = 0; i < chosen->len; i++) {
        const Picture *picture = &g_array_index(chosen, Picture, i);
        if ((i && !compare_starts(picture, picture - 1)) ||
            picture->end.cycles - picture->start.cycles > LONGEST_CYCLES)
            continue;
        if (closeups->len && picture->start.cycles <= cpu_now(cpu).cycles + NEAR_CYCLES)
            rerun_read(rerun, picture->start.cycles, (RerunReader){0});
        else
            rerun_seek(rerun, picture->start.cycles);
        cpu_clear_costs(cpu);
        Overdraw *overdraw = overdraw_count(rerun, picture->end.cycles, NULL);
        if (!accounts->sprites.all->len)
            g_clear_pointer(&overdraw, g_free);
        Closeup closeup = {window_tick(&accounts->window, picture->start.ticks),
                           window_tick(&accounts->window, picture->end.ticks), picture->work_ticks,
                           .overdraw = overdraw, .code = share_code(cpu, report)};
        closeup.screen = await_screen(rerun, picture->shown_frame);
        g_array_append_val(closeups, closeup);
    }
    g_array_sort(closeups, compare_closeups);
    return closeups;
}
