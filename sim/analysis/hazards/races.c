/* Decides whether the touches of a shared cell make a race. */
#include "sim/analysis/hazards/races.h"

#include "sim/analysis/hazards/touches.h"

#include <string.h>

/* An array is read back this soon after it is filled, unless it is a table that tasks share. */
enum { ROUTINE_BYTES = 128 };

typedef struct {
    const Task *task; /* NULL for none */
    uint32_t run, turn;
    uint16_t pc, site;
    bool blind, read_back; /* a writer did not read the cell first; it did after */
} Access;

typedef struct {
    Access read, write;
    Access earlier;    /* the last write by another task than that of `write` */
    uint32_t changed;  /* the turn of the last write that changed the value */
    uint32_t careless; /* a bit for each task that has overwritten another's value unread */
    uint32_t starters; /* a bit for each task that has overwritten it unread at `start` */
    uint16_t start, start_site;
    uint32_t unchanged; /* `changed` and the value, as the run of `write` found them */
    uint8_t found, value, changes;
    bool proven : 1;   /* it is scratch that two tasks have clashed over */
    bool meant : 1;    /* a task has expected another's value here */
    bool restored : 1; /* by a switcher */
    bool lost : 1;     /* an update of it has been */
} Cell;

/* One touch, while it is being judged. */
typedef struct {
    const Record *record;
    Touch touch;
    Access access;
    Cell *cell;
    uint64_t tick;
} Case;

/* A clash that is a race only if later touches bear it out. */
typedef struct {
    Case clash; /* without its record */
    Access intruder;
    uint16_t address;
    const char *how; /* what the intruder did; NULL for no such clash */
} Doubt;

struct Races {
    Hazards *hazards;
    const Cc65 *cc65;
    bool all_restored;
    Doubt torn, overwritten; /* the last of each, until it has been reported */
    Cell cells[MEMORY_SIZE];
};

Races *races_new(Hazards *hazards, const Cc65 *cc65) {
    Races *races = g_new0(Races, 1);
    races->hazards = hazards;
    races->cc65 = cc65;
    return races;
}

void races_free(Races *races) { g_free(races); }

static bool is_switcher(const Present *present) {
    return present->switching || present->task->kind == TASK_SCHEDULER;
}

void races_cell_store(Races *races, const Record *store, const Present *present) {
    races->cells[store->target].restored |= is_switcher(present);
    races->all_restored |= is_switcher(present) && store->value;
}

static uint32_t party_of(const Task *task) {
    return task->kind == TASK_INTERRUPT ? UINT16_MAX : task->index;
}

/* One row holds all of cc65's cells, all other scratch of two tasks, or all that one instruction
 * indexes. hazards_close() joins the rows of one variable. */
static uint32_t subject_of(const Case *c, HazardKind kind, uint16_t address, Scene scene) {
    uint32_t one = party_of(scene.task), two = party_of(scene.other);
    if (kind != HAZARD_SHARED_ZERO_PAGE)
        return c->touch.indexed ? (uint32_t)MEMORY_SIZE + c->touch.site : address;
    return c->touch.of_cc65 ? hazards_parties(scene) : MAX(one, two) << 16 | MIN(one, two);
}

/* Says "A `did` X at P, `but` B `also` at Q". */
static void report(Races *races, const Case *c, HazardKind kind, uint16_t address,
                   const Access *other, const char *did, const char *but, const char *also) {
    Hazards *hazards = races->hazards;
    Scene scene = {c->tick, c->access.site, c->access.task, other->task};
    Hazard *row = hazards_count(hazards, kind, subject_of(c, kind, address, scene), 1, scene,
                                &(Clash){address, other->site, c->access.pc});
    if (!row || row->message)
        return;
    const char *cell = cc65_cell(races->cc65, address);
    row->variable = cell ? g_strdup(cell) : symbols_describe_cell(hazards->symbols, address);
    /* Not every variable has a label, so the one before it may be another's. */
    g_autofree char *name = strchr(row->variable, '+')
                                ? g_strdup_printf("$%04X (%s)", address, row->variable)
                                : g_strdup(row->variable);
    g_autofree char *here = hazards_place(hazards, c->access.site);
    g_autofree char *there = hazards_place(hazards, other->site);
    row->message = g_strdup_printf("%s %s %s at %s, %s %s %s at %s", c->access.task->name, did,
                                   name, here, but, other->task->name, also, there);
}

static void see_value(Cell *cell, uint8_t value) {
    if (cell->value != value && cell->write.task) {
        cell->changed = value == cell->found ? cell->unchanged : cell->write.turn;
        cell->changes = (uint8_t)MIN(cell->changes + 1, UINT8_MAX);
    }
    cell->value = value;
}

/* Whether an access was another task's, and came while this one was interrupted. */
static bool intruded(const Case *c, const Access *other) {
    return other->task && other->run != c->access.run &&
           c->access.turn - other->turn <= c->touch.away;
}

static bool was_changed(const Case *c, const Cell *cell) {
    return intruded(c, &cell->write) && c->access.turn - cell->changed <= c->touch.away;
}

static bool is_scratch(const Case *c, const Access *write) {
    return c->cell->proven ||
           (c->touch.scratch && write->blind && write->read_back && !c->cell->meant);
}

static void check_update(Races *races, const Case *c) {
    uint16_t address = c->record->target;
    if (!was_changed(c, c->cell) || c->cell->read.turn == c->access.turn)
        return;
    c->cell->lost = true;
    report(races, c, HAZARD_LOST_UPDATE, address - c->touch.byte, &c->cell->write,
           c->touch.clears ? "read and then cleared" : "stored a new value of",
           c->touch.clears ? "and in between" : "made from one that",
           c->touch.clears ? "wrote it" : "had since overwritten");
}

/* Whether another task read the cell while this one was away, and left it alone. */
static bool was_only_read(const Case *c, const Cell *cell) {
    return intruded(c, &cell->read) && !intruded(c, &cell->write);
}

static void check_parts(Races *races, const Case *c, uint16_t neighbour) {
    Cell *cell = c->cell, *other = &races->cells[neighbour];
    bool harmless = c->touch.tests_zero && (other->value || cell->value);
    see_value(other, c->touch.neighbour);
    uint16_t low = MIN(neighbour, c->record->target);
    if (harmless || cell->lost || other->lost || other->read.turn == c->access.turn ||
        other->write.turn == c->access.turn)
        return;
    if (!c->touch.stores) {
        if (!c->touch.modifies && was_changed(c, cell) && was_changed(c, other))
            report(races, c, HAZARD_TORN_ACCESS, c->record->target - c->touch.byte, &cell->write,
                   "read the bytes of", "and between them", "wrote it");
        return;
    }
    if (intruded(c, &cell->write) && intruded(c, &other->write) && cell->write.blind &&
        other->write.blind)
        races->torn = (Doubt){*c, cell->write, low, "wrote it"};
    else if (was_only_read(c, cell) && was_only_read(c, other))
        races->torn = (Doubt){*c, cell->read, low, "read it"};
}

/* A pointer of which one byte never changes is written in one step, so both must be seen to. */
static void judge_torn_write(Races *races) {
    Doubt *torn = &races->torn;
    const Cell *low = &races->cells[torn->address],
               *high = &races->cells[(uint16_t)(torn->address + 1)];
    if (!torn->how || !(torn->clash.touch.modifies || MIN(low->changes, high->changes) > 1))
        return;
    report(races, &torn->clash, HAZARD_TORN_ACCESS,
           (uint16_t)(torn->clash.cell - races->cells - torn->clash.touch.byte), &torn->intruder,
           "wrote the bytes of", "and between them", torn->how);
    torn->how = NULL;
}

static uint32_t task_bit(const Task *task) { return 1U << task->index % 32; }

static void report_scratch(Races *races, const Case *c, uint16_t address, const Access *other) {
    c->cell->proven = true;
    report(races, c, HAZARD_SHARED_ZERO_PAGE, address, other, "read back", "after",
           "had overwritten it");
}

/* The task has read a cell that no longer holds what it left there. */
static void check_scratch(Races *races, const Case *c, bool masked) {
    Cell *cell = c->cell;
    const Task *task = c->access.task;
    const Access *other = cell->write.task == task ? &cell->earlier : &cell->write;
    if (!other->task)
        return;
    if (c->touch.of_cc65) {
        if (!c->touch.away && (cell->restored || races->all_restored))
            return;
    } else if (!cell->proven) {
        cell->meant |= c->touch.ordered || masked;
        if (!is_scratch(c, other) || c->touch.cleared)
            return;
        /* What a routine that both call leaves behind for its callers is meant for either. */
        bool same_code = !((task_bit(task) | task_bit(other->task)) & ~cell->starters);
        if (c->touch.indexed &&
            !(same_code && (unsigned)c->access.site - cell->start_site < ROUTINE_BYTES))
            return;
        if (!same_code)
            races->overwritten = (Doubt){*c, *other, c->record->target, "overwrote it"};
        if (!same_code || !c->touch.common)
            return;
    }
    report_scratch(races, c, c->record->target, other);
}

/* The other's value may have been a message, unless the task is seen to overwrite one unread. */
static void judge_overwritten(Races *races) {
    Doubt *doubt = &races->overwritten;
    const Cell *cell = doubt->clash.cell;
    if (!doubt->how || cell->meant || !(cell->careless & task_bit(doubt->clash.access.task)))
        return;
    report_scratch(races, &doubt->clash, doubt->address, &doubt->intruder);
    doubt->how = NULL;
}

static void add_store(const Case *c) {
    Cell *cell = c->cell;
    Access write = c->access;
    bool again = cell->write.task && cell->write.run == write.run;
    bool looked = cell->read.run == write.run && cell->read.turn >= cell->write.turn;
    write.blind = again ? cell->write.blind : !looked && !c->touch.looked && !c->touch.modifies;
    write.read_back = again && cell->write.read_back;
    if (write.blind && !again) {
        bool same =
            cell->start == write.pc && (!c->touch.indexed || cell->start_site == write.site);
        cell->starters = (same ? cell->starters : 0) | task_bit(write.task);
        cell->start = write.pc;
        cell->start_site = write.site;
    }
    cell->found = again ? cell->found : cell->value;
    cell->unchanged = again ? cell->unchanged : cell->changed;
    if (cell->write.task && cell->write.task != c->access.task) {
        cell->careless |= write.blind ? task_bit(c->access.task) : 0;
        cell->earlier = cell->write;
    }
    cell->write = write;
}

void races_touch(Races *races, const Record *record, const Present *present, uint32_t turn,
                 bool masked) {
    Case c = {
        record,
        {record->data},
        {present->actor, present->actor_run, turn, record->pc, .site = (Touch){record->data}.site},
        &races->cells[record->target],
        present->now.ticks};
    Cell *cell = c.cell;
    uint16_t neighbour = (uint16_t)(record->target + (c.touch.part_above ? 1 : -1));
    see_value(cell, record->value);
    if (is_switcher(present) && c.touch.scratch)
        return;
    if (c.touch.stale)
        check_scratch(races, &c, masked);
    if (c.touch.splits_update && !c.touch.of_cc65 && !is_scratch(&c, &cell->write))
        check_update(races, &c);
    if (c.touch.splits_parts && !c.touch.of_cc65 && !is_scratch(&c, &cell->write))
        check_parts(races, &c, neighbour);
    judge_torn_write(races);
    if (c.touch.stores) {
        add_store(&c);
    } else if (!c.touch.modifies) {
        bool own = cell->write.task && cell->write.run == c.access.run;
        cell->write.read_back |= own;
        cell->meant |=
            !own && !c.touch.away && !c.touch.unguarded && present->interrupts && cell->write.task;
        /* A task's own load, on the way to a store, must not hide the intruder's. */
        if (!(intruded(&c, &cell->read) && !intruded(&c, &cell->write)))
            cell->read = c.access;
    }
    judge_overwritten(races);
}
