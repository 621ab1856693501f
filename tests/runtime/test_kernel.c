/* The frame kernel. The trail has a letter and a task's number for each hook that ran: add, begin,
 * update, suspend, resume, x for stop, error. Task 7 has only an update hook. */
#include "tests/support/rig.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { POOL = 8, TASKS = 6, EDGES = 5, TASK_BYTES = 32, NAME_OFFSET = 18, BARE = 7 };
enum { OK, FULL, INVALID = 4, NOT_FOUND, EXISTS, DENIED, CYCLE };
enum { UNKNOWN, STOPPED, RUNNING, SUSPENDED = 4 };
enum { SYSTEM = 0x80, ONCE = 0x40 };

static int build(void **state) {
    *state = rig_new("tests/runtime/programs/kernel.s");
    rig_save(*state);
    return 0;
}

static int destroy(void **state) {
    rig_free(*state);
    return 0;
}

static Rig *fresh(void **state) {
    rig_restore(*state);
    return *state;
}

static uint16_t task(Rig *rig, unsigned n) {
    return (uint16_t)(rig_address(rig, "pool") + TASK_BYTES * n);
}

static uint8_t *fields(Rig *rig, unsigned n) {
    return rig_ram(rig, "pool") + (size_t)TASK_BYTES * n;
}

static unsigned status_of(RigResult result) {
    assert_int_equal(result.p & FLAG_C, result.a != OK);
    return result.ax;
}

static unsigned act(Rig *rig, const char *routine, unsigned n) {
    return status_of(rig_call(rig, routine, rig_ax(task(rig, n))));
}

static uint8_t ask(Rig *rig, const char *routine, unsigned n) {
    return rig_call(rig, routine, rig_ax(task(rig, n))).a;
}

static unsigned frame(Rig *rig) { return act(rig, "qp_kernel_update", 0); }

static unsigned add(Rig *rig, unsigned n, uint8_t order, uint8_t flags) {
    fields(rig, n)[2] = order;
    fields(rig, n)[3] = flags;
    return act(rig, "qp_task_add", n);
}

static void launch(Rig *rig, unsigned n, uint8_t order, uint8_t flags) {
    assert_int_equal(add(rig, n, order, flags), OK);
    assert_int_equal(act(rig, "qp_task_start", n), OK);
    rig_poke(rig, "trail_length", 0);
}

/* By task, id or name, as `how` is 0, 1 or 2. */
static unsigned depend(Rig *rig, unsigned n, unsigned other, unsigned how) {
    static const char *const routines[] = {"qp_task_depend", "qp_task_depend_id",
                                           "qp_task_depend_name"};
    uint16_t given[] = {task(rig, other), ask(rig, "qp_task_id", other),
                        task(rig, other) + NAME_OFFSET};
    RigCall call = rig_ax(given[how]);
    call.y = ask(rig, "qp_task_id", n);
    return status_of(rig_call(rig, routines[how], call));
}

/* Makes task n's update call `routine` on the target. */
static void set_action(Rig *rig, unsigned n, const char *routine, unsigned target) {
    uint16_t words[] = {GUINT16_TO_LE(routine ? rig_address(rig, routine) : 0),
                        GUINT16_TO_LE(task(rig, target))};
    memcpy(rig_ram(rig, "actions") + 2 * (size_t)n, &words[0], 2);
    memcpy(rig_ram(rig, "targets") + 2 * (size_t)n, &words[1], 2);
}

static void assert_trail(Rig *rig, const char *expected) {
    g_autofree char *trail =
        g_strndup((char *)rig_ram(rig, "trail"), rig_peek(rig, "trail_length"));
    rig_poke(rig, "trail_length", 0);
    assert_string_equal(trail, expected);
}

static void tasks_run_by_rising_order(void **state) {
    Rig *rig = fresh(state);
    assert_int_equal(frame(rig), OK);
    launch(rig, 0, 255, 0);
    launch(rig, 1, 80, 0);
    launch(rig, 2, 0, 0);
    launch(rig, 3, 80, 0);
    assert_int_equal(frame(rig), OK);
    assert_int_equal(frame(rig), OK);
    assert_trail(rig, "u2u1u3u0u2u1u3u0");
}

static void tasks_are_found_by_id_and_unique_name(void **state) {
    Rig *rig = fresh(state);
    launch(rig, 3, 0, 0);
    launch(rig, BARE, 0, 0); /* its name begins the others' */
    RigCall id = {.a = ask(rig, "qp_task_id", BARE)};
    assert_int_equal(rig_call(rig, "qp_task_by_id", id).ax, task(rig, BARE));
    assert_int_equal(rig_call(rig, "qp_task_by_id", (RigCall){.a = 129}).ax, 0);
    assert_int_equal(rig_call(rig, "qp_task_current", (RigCall){0}).ax, 0);

    RigCall name = rig_ax(task(rig, 0) + NAME_OFFSET);
    assert_int_equal(rig_call(rig, "qp_task_by_name", name).ax, 0);
    fields(rig, 0)[NAME_OFFSET + 4] = '3';
    assert_int_equal(rig_call(rig, "qp_task_by_name", name).ax, task(rig, 3));
    assert_int_equal(add(rig, 0, 0, 0), EXISTS);
    fields(rig, 1)[5] = 0; /* no update hook */
    assert_int_equal(add(rig, 1, 0, 0), INVALID);
}

static void hooks_follow_the_states(void **state) {
    Rig *rig = fresh(state);
    rig_poke(rig, "refusals+1", 1);
    assert_int_equal(add(rig, 1, 0, 0), DENIED);
    assert_int_equal(act(rig, "qp_task_start", 1), NOT_FOUND);
    assert_int_equal(add(rig, 0, 0, 0), OK);
    assert_int_equal(act(rig, "qp_task_resume", 0), INVALID);
    static const char *const steps[] = {"qp_task_start", "qp_task_suspend", "qp_task_resume",
                                        "qp_task_stop",  "qp_task_start",   "qp_task_remove"};
    static const uint8_t states[] = {RUNNING, SUSPENDED, RUNNING, STOPPED, RUNNING, UNKNOWN};
    for (unsigned i = 0; i < G_N_ELEMENTS(steps); i++) {
        assert_int_equal(act(rig, steps[i], 0), OK);
        assert_int_equal(ask(rig, "qp_task_state", 0), states[i]);
        frame(rig);
    }
    assert_trail(rig, "a1a0b0u0s0r0u0x0b0u0x0");
}

static void system_tasks_stay_and_run_once_tasks_go(void **state) {
    Rig *rig = fresh(state);
    launch(rig, 0, 1, ONCE);
    launch(rig, 1, 2, SYSTEM);
    assert_int_equal(act(rig, "qp_task_remove", 1), DENIED);
    frame(rig);
    frame(rig);
    assert_trail(rig, "u0u1x0u1");
    assert_int_equal(ask(rig, "qp_task_state", 0), UNKNOWN);
}

static void dependencies_outrank_orders(void **state) {
    Rig *rig = fresh(state);
    for (unsigned n = 0; n < 4; n++)
        launch(rig, n, (uint8_t)(10 * n), 0);
    assert_int_equal(depend(rig, 0, 1, 0), OK);
    assert_int_equal(depend(rig, 1, 2, 1), OK);
    assert_int_equal(depend(rig, 0, 3, 2), OK);
    assert_int_equal(depend(rig, 2, 0, 0), CYCLE);
    assert_int_equal(depend(rig, 2, 2, 0), CYCLE);
    for (unsigned how = 0; how < 3; how++)
        assert_int_equal(depend(rig, 2, 5, how), NOT_FOUND);
    frame(rig);
    assert_trail(rig, "u2u1u3u0");
    act(rig, "qp_task_remove", 3); /* the numbers are as they were */
    act(rig, "qp_task_remove", 1);
    frame(rig);
    assert_trail(rig, "x3x1u0u2");
}

static void an_unhandled_error_removes_only_its_task(void **state) {
    Rig *rig = fresh(state);
    launch(rig, 0, 0, 0);
    launch(rig, 1, 1, SYSTEM);
    launch(rig, BARE, 2, 0);
    launch(rig, 3, 3, 0);
    rig_poke(rig, "failures+0", 50);
    rig_poke(rig, "handled+0", 50);
    rig_poke(rig, "failures+1", 60);
    rig_poke(rig, "failures+7", 70);
    assert_int_equal(frame(rig), 60);
    assert_int_equal(rig_peek16(rig, "qp_kernel_failed"), task(rig, 1));
    assert_trail(rig, "u0e0u1e1x1u7u3");
    assert_int_equal(frame(rig), OK);
    assert_trail(rig, "u0e0u3");
}

static void a_task_cannot_start_a_frame(void **state) {
    Rig *rig = fresh(state);
    launch(rig, 0, 0, 0);
    launch(rig, 1, 1, 0);
    set_action(rig, 0, "qp_kernel_update", 0);
    assert_int_equal(frame(rig), OK);
    assert_trail(rig, "u0u1");
}

/* The model. Every task keeps its order and flags for a whole run. */
typedef enum { DO_ADD, DO_REMOVE, DO_START, DO_SUSPEND, DO_RESUME, DO_STOP, DO_NOTHING } Action;

static const char *const action_routines[] = {"qp_task_add",
                                              "qp_task_remove",
                                              "qp_task_start",
                                              "qp_task_suspend",
                                              "qp_task_resume",
                                              "qp_task_stop",
                                              NULL};

typedef struct {
    uint8_t id, state, order, flags, failure;
    bool due, after[POOL];
    Action action;
    unsigned target;
} ModelTask;

typedef struct {
    ModelTask tasks[POOL];
    uint8_t current_id;
    GString *trail;
} Model;

static void model_log(Model *model, char letter, unsigned n) {
    if (n != BARE || letter == 'u')
        g_string_append_printf(model->trail, "%c%u", letter, n);
}

static unsigned model_change(Model *model, unsigned n, unsigned from, uint8_t to, char letter) {
    ModelTask *changed = &model->tasks[n];
    if (!(changed->state & from))
        return INVALID;
    changed->state = to;
    changed->due = false;
    model_log(model, letter, n);
    return OK;
}

static unsigned model_retire(Model *model, unsigned n) {
    model_change(model, n, RUNNING | SUSPENDED, STOPPED, 'x');
    model->tasks[n].state = model->tasks[n].id = 0;
    for (unsigned other = 0; other < POOL; other++)
        model->tasks[n].after[other] = model->tasks[other].after[n] = false;
    return OK;
}

static unsigned model_add(Model *model, unsigned n) {
    unsigned taken = 1U | 1U << model->current_id;
    for (unsigned other = 0; other < POOL; other++)
        taken |= 1U << model->tasks[other].id;
    int id = g_bit_nth_lsf(~taken, -1);
    if (id > TASKS)
        return FULL;
    model->tasks[n].id = (uint8_t)id;
    model->tasks[n].state = STOPPED;
    model_log(model, 'a', n);
    return OK;
}

static unsigned model_act(Model *model, Action action, unsigned n) {
    if (model->tasks[n].state == UNKNOWN)
        return action == DO_ADD ? model_add(model, n) : NOT_FOUND;
    switch (action) {
    case DO_REMOVE:
        return model->tasks[n].flags & SYSTEM ? DENIED : model_retire(model, n);
    case DO_START:
        return model_change(model, n, STOPPED, RUNNING, 'b');
    case DO_SUSPEND:
        return model_change(model, n, RUNNING, SUSPENDED, 's');
    case DO_RESUME:
        return model_change(model, n, SUSPENDED, RUNNING, 'r');
    case DO_STOP:
        return model_change(model, n, RUNNING | SUSPENDED, STOPPED, 'x');
    default:
        return EXISTS;
    }
}

/* Returns how many tasks could be placed. */
static unsigned model_sort(const Model *model, unsigned *sorted) {
    bool placed[POOL] = {0};
    for (unsigned count = 0;; count++) {
        unsigned best_rank = UINT_MAX;
        for (unsigned n = 0; n < POOL; n++) {
            const ModelTask *candidate = &model->tasks[n];
            bool ready = candidate->state != UNKNOWN && !placed[n];
            for (unsigned other = 0; other < POOL; other++)
                ready = ready && (!candidate->after[other] || placed[other]);
            unsigned rank = candidate->order * 256U + candidate->id;
            if (ready && rank < best_rank) {
                best_rank = rank;
                sorted[count] = n;
            }
        }
        if (best_rank == UINT_MAX)
            return count;
        placed[sorted[count]] = true;
    }
}

static unsigned model_depend(Model *model, unsigned n, unsigned other) {
    if (model->tasks[n].state == UNKNOWN || model->tasks[other].state == UNKNOWN)
        return NOT_FOUND;
    if (model->tasks[n].after[other])
        return OK;
    unsigned edges = 0, sorted[POOL];
    for (unsigned i = 0; i < POOL * POOL; i++)
        edges += model->tasks[i / POOL].after[i % POOL];
    if (edges == EDGES)
        return FULL;
    unsigned before = model_sort(model, sorted);
    model->tasks[n].after[other] = true;
    model->tasks[n].after[other] = model_sort(model, sorted) == before;
    return model->tasks[n].after[other] ? OK : CYCLE;
}

static unsigned model_frame(Model *model) {
    unsigned sorted[POOL], count = model_sort(model, sorted), error = OK;
    for (unsigned n = 0; n < POOL; n++)
        model->tasks[n].due = model->tasks[n].state == RUNNING;
    for (unsigned i = 0; i < count; i++) {
        ModelTask *current = &model->tasks[sorted[i]];
        if (!current->due)
            continue;
        model->current_id = current->id;
        model_log(model, 'u', sorted[i]);
        if (current->action != DO_NOTHING)
            model_act(model, current->action, current->target);
        if (current->failure != 0) {
            model_log(model, 'e', sorted[i]);
            model_retire(model, sorted[i]);
            error = error ? error : current->failure;
        }
    }
    model->current_id = 0;
    for (unsigned i = 0; i < count; i++)
        if (model->tasks[sorted[i]].due && model->tasks[sorted[i]].flags & ONCE)
            model_retire(model, sorted[i]);
    return error;
}

static void random_step(Rig *rig, Model *model, GRand *random) {
    static const Action actions[] = {DO_ADD,    DO_ADD,    DO_ADD,    DO_START,
                                     DO_START,  DO_START,  DO_STOP,   DO_SUSPEND,
                                     DO_RESUME, DO_RESUME, DO_REMOVE, DO_NOTHING};
    unsigned n = g_rand_int(random) % POOL, other = g_rand_int(random) % POOL;
    Action action = actions[g_rand_int(random) % G_N_ELEMENTS(actions)];
    unsigned choice = g_rand_int(random) % 8;
    if (choice < 4 && action != DO_NOTHING) {
        assert_int_equal(act(rig, action_routines[action], n), model_act(model, action, n));
    } else if (choice < 6) {
        assert_int_equal(depend(rig, n, other, g_rand_int(random) % 3),
                         model_depend(model, n, other));
    } else {
        ModelTask *scripted = &model->tasks[n];
        scripted->action = action;
        scripted->target = other;
        scripted->failure = g_rand_int(random) % 16 ? 0 : (uint8_t)(100 + n);
        set_action(rig, n, action_routines[action], other);
        rig_ram(rig, "failures")[n] = scripted->failure;
        assert_int_equal(frame(rig), model_frame(model));
    }
    assert_trail(rig, model->trail->str);
    g_string_truncate(model->trail, 0);
    assert_int_equal(ask(rig, "qp_task_state", n), model->tasks[n].state);
    assert_int_equal(ask(rig, "qp_task_id", n), model->tasks[n].id);
}

static void random_use_agrees_with_a_model(void **state) {
    for (unsigned seed = 0; seed < 10; seed++) {
        Rig *rig = fresh(state);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) trail = g_string_new(NULL);
        Model model = {.trail = trail};
        for (unsigned n = 0; n < POOL; n++) {
            model.tasks[n].action = DO_NOTHING;
            fields(rig, n)[2] = model.tasks[n].order = (uint8_t)(g_rand_int(random) % 4 * 85);
            fields(rig, n)[3] = model.tasks[n].flags =
                (uint8_t)(g_rand_boolean(random) ? g_rand_int(random) & (SYSTEM | ONCE) : 0);
        }
        for (unsigned step = 0; step < 800; step++)
            random_step(rig, &model, random);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tasks_run_by_rising_order),
        cmocka_unit_test(tasks_are_found_by_id_and_unique_name),
        cmocka_unit_test(hooks_follow_the_states),
        cmocka_unit_test(system_tasks_stay_and_run_once_tasks_go),
        cmocka_unit_test(dependencies_outrank_orders),
        cmocka_unit_test(an_unhandled_error_removes_only_its_task),
        cmocka_unit_test(a_task_cannot_start_a_frame),
        cmocka_unit_test(random_use_agrees_with_a_model),
    };
    return cmocka_run_group_tests(tests, build, destroy);
}
