/* Seeded random operations on the real scheduler must agree with a small model of it: on who runs,
 * on every status, and on each C thread's zero page. The fast modes must change nothing. */
#include "tests/runtime/puppet.h"

enum { SEEDS = 80, OPERATIONS = 400, C_CELLS = 28, REGBANK = 20, NO_STATUS = -1 };

typedef enum { NO_TABLE, TABLE, FAST_SLOTS, FAST_PAIR, FAST_C_PAIR, OPTION_COUNT } Option;

typedef struct {
    bool alive, blocked, in_c;
    bool idled; /* it is in the idle loop, and so will start on the rest of a slot */
    bool lent;  /* it runs in another thread's slot, and the next is its own */
    int own_class, class, sleep;
    int status; /* that its open call will return */
    bool cells_known, yielded;
    uint8_t cells[C_CELLS];
} Thread;

typedef struct {
    Rig *rig;
    GRand *random;
    Option option;
    bool ticking, signaller;
    bool direct; /* source 5 signals through qp_irq_signal, not a subroutine */
    Thread threads[THREADS + 1];
    int current, turn, due, depth, slot;
    char table[9];
    bool open;         /* no order is promised among the best threads */
    GQueue waiters[4]; /* of two semaphores and two locks */
    int counts[2], owners[2], holds[2];
} Model;

enum { LOCK = 2, UNFIT = 4 };
static const char *const OBJECTS[] = {"semaphores", "semaphores+2", "lock", "qp_cart_lock"};

static int roll(Model *m, int sides) { return g_rand_int_range(m->random, 0, sides); }

static int rank(const Model *m, int number) {
    const Thread *thread = &m->threads[number];
    return thread->alive && !thread->blocked ? thread->class : UNFIT;
}

static void run(Model *m, int number) {
    m->current = number;
    m->due = 0;
    if (number != IDLE && rank(m, number) != URGENT)
        m->turn = number;
}

static void choose(Model *m, int first) {
    int best = IDLE;
    for (int i = 0; i < THREADS; i++) {
        int number = (first - 1 + i) % THREADS + 1;
        if (rank(m, number) < rank(m, best))
            best = number;
    }
    bool goes_on = m->threads[m->current].class == URGENT;
    m->open = goes_on && (best != m->turn || rank(m, best) == URGENT);
    if (!goes_on || best != m->turn)
        m->threads[best].lent = true;
    run(m, best);
}

static void reset_slots(Model *m) {
    for (int number = 1; number <= THREADS; number++)
        m->threads[number].lent = false;
}

/* Each thread has the best class of those that wait for its locks, however indirectly. */
static void inherit(Model *m) {
    int classes[THREADS + 1];
    for (int number = 1; number <= THREADS; number++)
        classes[number] = m->threads[number].own_class;
    for (int i = 0; i < 2 * THREADS; i++)
        for (GList *link = m->waiters[LOCK + i % 2].head; link; link = link->next) {
            int *class = &classes[m->owners[i % 2]];
            *class = MIN(*class, classes[GPOINTER_TO_INT(link->data)]);
        }
    for (int number = 1; number <= THREADS; number++) {
        if (m->threads[number].class != classes[number])
            reset_slots(m);
        m->threads[number].class = classes[number];
    }
}

static void wake(Model *m, int number) {
    m->threads[number].blocked = false;
    m->open = m->open || m->current == IDLE;
    if (m->current == IDLE && rank(m, number) != URGENT)
        return; /* the idle loop chooses afterwards */
    if (rank(m, number) < rank(m, m->due ? m->due : m->current))
        m->due = number;
}

static void block(Model *m, GQueue *waiters) {
    Thread *self = &m->threads[m->current];
    if (m->depth) {
        self->status = INVALID;
        return;
    }
    GList *link = waiters->head;
    while (link && m->threads[GPOINTER_TO_INT(link->data)].class <= self->class)
        link = link->next;
    g_queue_insert_before(waiters, link, GINT_TO_POINTER(m->current));
    self->blocked = true;
    inherit(m);
    choose(m, m->turn);
}

static void give(Model *m, int semaphore) {
    int waiter = GPOINTER_TO_INT(g_queue_pop_head(&m->waiters[semaphore]));
    if (waiter)
        wake(m, waiter);
    else
        m->counts[semaphore]++;
}

static int next_in_turn(const Model *m) {
    if (rank(m, m->turn) != NORMAL)
        return IDLE;
    int number = m->turn;
    while (!m->threads[m->turn].lent && rank(m, number = number % THREADS + 1) != NORMAL) {
    }
    return number;
}

/* A slot that is going spare is for a background thread that has inherited the normal class. */
static int next_in_table(Model *m) {
    int length = (int)strlen(m->table);
    for (int i = 1; i <= length; i++) {
        int slot = (m->slot + i) % length, owner = (uint8_t)m->table[slot];
        for (int number = THREADS; number && rank(m, owner) != NORMAL; number--)
            if (m->threads[number].own_class == BACKGROUND)
                owner = number;
        if (rank(m, owner) == NORMAL) {
            m->slot = slot;
            return owner;
        }
    }
    return IDLE;
}

/* Sleepers that are due together wake by class, then in the order in which they lay down. */
static void tick(Model *m, GQueue *sleepers) {
    for (GList *link = sleepers->head, *next; link; link = next) {
        next = link->next;
        int number = GPOINTER_TO_INT(link->data);
        if (--m->threads[number].sleep == 0) {
            g_queue_delete_link(sleepers, link);
            wake(m, number);
        }
    }
    int next = m->due ? IDLE : m->option == NO_TABLE ? next_in_turn(m) : next_in_table(m);
    if (next == IDLE)
        return;
    m->turn = next;
    m->threads[next].lent = false;
    if (next != m->current && m->current != IDLE && rank(m, m->current) != URGENT)
        m->due = next;
}

static int do_start(Model *m) {
    int number = 2 + roll(m, THREADS - 1);
    bool paired = m->option >= FAST_PAIR && number == 2;
    int class = paired ? NORMAL : (int[]){URGENT, NORMAL, NORMAL, BACKGROUND}[roll(m, 4)];
    bool in_c = paired ? m->option == FAST_C_PAIR : roll(m, m->option == TABLE ? 2 : 8) == 0;
    describe(m->rig, number, class, 40);
    if (m->threads[number].alive) {
        m->threads[m->current].status = BUSY;
    } else {
        m->threads[number] = (Thread){
            .alive = true, .in_c = in_c, .own_class = class, .class = class, .status = NO_STATUS};
        reset_slots(m);
        wake(m, number);
    }
    return act_on(m->rig, in_c ? "qp_c_thread_start" : "qp_thread_start", "thread");
}

static int do_wait(Model *m, bool patient) {
    int semaphore = roll(m, 2);
    if (m->counts[semaphore])
        m->counts[semaphore]--;
    else if (patient)
        block(m, &m->waiters[semaphore]);
    else
        m->threads[m->current].status = EMPTY;
    return act_on(m->rig, patient ? "qp_wait" : "qp_try_wait", OBJECTS[semaphore]);
}

/* The locks are taken in one order, so that they chain but never deadlock. */
static int do_lock(Model *m) {
    int lock = m->owners[1] == m->current || roll(m, 2);
    if (!m->owners[lock] || m->owners[lock] == m->current) {
        m->owners[lock] = m->current;
        m->holds[lock]++;
    } else {
        block(m, &m->waiters[LOCK + lock]);
    }
    return act_on(m->rig, "qp_lock", OBJECTS[LOCK + lock]);
}

static int do_unlock(Model *m) {
    int lock = roll(m, 2), *owner = &m->owners[lock];
    if (*owner != m->current) {
        m->threads[m->current].status = INVALID;
    } else if (--m->holds[lock] == 0) {
        *owner = GPOINTER_TO_INT(g_queue_pop_head(&m->waiters[LOCK + lock]));
        m->holds[lock] = *owner != 0;
        inherit(m);
        if (*owner)
            wake(m, *owner);
    }
    return act_on(m->rig, "qp_unlock", OBJECTS[LOCK + lock]);
}

static int do_signal(Model *m, bool from_handler) {
    int semaphore = roll(m, 2);
    give(m, semaphore);
    if (from_handler && m->direct) {
        /* The operands of source 5's stub, since a call would end any fast mode. */
        uint16_t address = rig_address(m->rig, OBJECTS[semaphore]);
        rig_poke(m->rig, "qp_irq_signaller+43", (uint8_t)address);
        rig_poke(m->rig, "qp_irq_signaller+45", address >> 8);
    }
    rig_poke16(m->rig, "target", rig_address(m->rig, OBJECTS[semaphore]));
    return from_handler ? interrupt(m->rig, SIGNALLER)
                        : act_on(m->rig, "qp_signal", OBJECTS[semaphore]);
}

static int do_sleep(Model *m, GQueue *sleepers) {
    int ticks = m->ticking ? 1 + roll(m, 3) : 0;
    m->threads[m->current].sleep = ticks;
    if (ticks)
        block(m, sleepers);
    return act(m->rig, "qp_thread_sleep", (unsigned)ticks, 0);
}

/* The calls that return a status. */
static int do_call(Model *m, GQueue *sleepers) {
    m->threads[m->current].status = OK;
    switch (roll(m, 10)) {
    case 0:
        return do_start(m);
    case 1:
    case 2:
        return do_wait(m, true);
    case 3:
        return do_wait(m, false);
    case 4:
        return do_lock(m);
    case 5:
    case 6:
        return do_unlock(m);
    case 7:
        return do_sleep(m, sleepers);
    default:
        return do_signal(m, false);
    }
}

/* Applies one operation to both, and returns the real thread that runs next. */
static int operate(Model *m, GQueue *sleepers) {
    Thread *self = &m->threads[m->current];
    self->status = NO_STATUS;
    int choice = roll(m, m->current == IDLE ? 8 : 24);
    if (choice < 6 && m->ticking) {
        tick(m, sleepers);
        return interrupt(m->rig, TICK);
    }
    if (choice < 8)
        return m->signaller ? do_signal(m, true) : interrupt(m->rig, 0);
    if (choice < 12) {
        self->yielded = true;
        if (!m->depth)
            choose(m, m->current + 1);
        return act(m->rig, "qp_yield", 0, 0);
    }
    if (choice == 12 || (choice < 18 && m->depth)) {
        m->depth += choice == 12 ? 1 : -1;
        return act(m->rig, choice == 12 ? "qp_critical_enter" : "qp_critical_leave", 0, 0);
    }
    if (choice == 13 && m->current != 1 && m->owners[0] != m->current &&
        m->owners[1] != m->current) {
        self->alive = false;
        reset_slots(m);
        choose(m, m->turn);
        return act(m->rig, "return", 0, 0);
    }
    return do_call(m, sleepers);
}

static uint8_t *cell(Rig *rig, int i) {
    return i < C_CELLS - 2 ? rig_ram(rig, "sreg") - 2 + i : rig_ram(rig, "jmpvec") + C_CELLS - i;
}

/* Checks a C thread's cells and gives it new ones. A yield need keep only the stack pointer and
 * the register bank. */
static void check_cells(Model *m, Thread *thread) {
    for (int i = 0; i < C_CELLS && thread->in_c; i++) {
        bool kept = !thread->yielded || i < 2 || (i >= REGBANK && i < C_CELLS - 2);
        if (thread->cells_known && kept)
            assert_int_equal(*cell(m->rig, i), thread->cells[i]);
        *cell(m->rig, i) = thread->cells[i] = (uint8_t)roll(m, 256);
    }
    thread->cells_known = true;
    thread->yielded = false;
}

static void set_up(Model *m) {
    static const char *const routines[] = {"nothing", "qp_slots", "qp_fast_slots", "qp_fast_pair",
                                           "qp_fast_c_pair"};
    m->threads[1] = (Thread){.alive = true, .in_c = true, .own_class = NORMAL, .class = NORMAL};
    m->current = m->turn = 1;
    m->ticking = m->option < FAST_PAIR || roll(m, 3);
    m->signaller = roll(m, 3) || !m->ticking;
    m->direct = m->signaller && roll(m, 2);
    if (m->direct)
        act(m->rig, "qp_irq_signal", rig_address(m->rig, "semaphores"), 5);
    else if (m->signaller)
        use_signaller(m->rig, "semaphores");
    if (m->ticking)
        use_ticks(m->rig);
    int length = 1 + roll(m, 8), highest = m->option > TABLE ? 2 + roll(m, 2) : THREADS;
    for (int i = 0; i < length; i++)
        m->table[i] = (char)(1 + roll(m, highest));
    if (m->option >= FAST_PAIR)
        g_strlcpy(m->table, "\1\2", sizeof m->table);
    use_table(m->rig, routines[m->option], m->table);
}

/* Goes along with the real scheduler's choice, or else with a better one. */
static void follow(Model *m, int real) {
    for (int number = 1; number <= THREADS; number++)
        if (rank(m, number) < rank(m, real))
            real = number;
    run(m, real);
    int turn = rig_peek(m->rig, "qp_turn") & 7;
    m->turn = turn ? turn : m->turn;
    for (int number = 1; number <= THREADS; number++)
        m->threads[number].lent = !rig_ram(m->rig, "qp_successor")[number];
}

/* A thread stays in the idle loop while it is pre-empted there. */
static void track_idlers(Model *m, int real) {
    for (int number = 1; number <= THREADS; number++) {
        Thread *thread = &m->threads[number];
        if (thread->idled && number == real) {
            thread->lent = true;
            if (m->option >= FAST_PAIR) /* leaving the loop ends a pair that has just begun */
                m->slot = rig_peek(m->rig, "qp_slot");
        }
        thread->idled = number == rig_peek(m->rig, "qp_current")
                            ? real == IDLE
                            : thread->idled && rig_ram(m->rig, "qp_saved_s")[number];
    }
}

/* Returns how many operations began in a fast mode. */
static int play(Rig *rig, guint32 seed, Option option) {
    Model m = {.rig = rig, .random = g_rand_new_with_seed(seed), .option = option};
    GQueue sleepers = G_QUEUE_INIT;
    int fast = 0;
    puppet_boot(rig, seed % 2 ? CPU_LYNX1 : CPU_LYNX2);
    set_up(&m);
    for (int i = 0; i < OPERATIONS; i++) {
        bool in_fast_mode = rig_peek(rig, "qp_current") == 0;
        fast += in_fast_mode;
        if (in_fast_mode && option >= FAST_PAIR)
            m.slot = m.current - 1; /* in a pair, a yield moves on to the other's slot */
        m.open = false;
        int real = operate(&m, &sleepers);
        if (m.due && !m.depth) {
            m.threads[m.due].lent = false;
            run(&m, m.due);
        }
        if (m.open)
            follow(&m, real);
        track_idlers(&m, real);
        if (real != m.current)
            fail_msg("seed %u, operation %d: thread %d runs, not %d", seed, i, real, m.current);
        if (real != IDLE && m.threads[real].status != NO_STATUS)
            assert_int_equal(status(rig), m.threads[real].status);
        check_cells(&m, &m.threads[real]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(m.waiters); i++)
        g_queue_clear(&m.waiters[i]);
    g_queue_clear(&sleepers);
    g_rand_free(m.random);
    return fast;
}

static void the_scheduler_agrees_with_the_model(void **state) {
    (void)state;
    g_autoptr(Rig) rig = rig_new("tests/runtime/programs/puppet.s");
    for (Option option = NO_TABLE; option < OPTION_COUNT; option++) {
        int fast = 0;
        for (guint32 seed = 0; seed < SEEDS; seed++)
            fast += play(rig, seed * OPTION_COUNT + option + seed % 2 * 1001, option);
        assert_true(option == TABLE ? fast == 0 : fast > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_scheduler_agrees_with_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
