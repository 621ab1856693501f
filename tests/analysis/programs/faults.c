/* A program for each FAULT that needs the runtime or cc65's library. MENDED=1 puts it right. */
#include <qp_heap.h>
#include <qp_suzy.h>
#include <qp_thread.h>
#include <stdlib.h>
#include <string.h>

#if MENDED
#define ROOM(faulty, mended) mended
#else
#define ROOM(faulty, mended) faulty
#endif

static void rest(void) {
    for (;;)
        qp_wait_blank();
}

#if FAULT == 0 /* a C stack that is too small */
static void fill(void) {
    char locals[60];
    memset(locals, 1, sizeof locals);
    rest();
}
QP_C_THREAD(thread, 2, fill, QP_NORMAL, 48, ROOM(40, 80));

void main(void) {
    qp_c_thread_start(&thread);
    rest();
}

#elif FAULT == 1 /* a hardware stack that grows over its neighbour's */
static void nest(void) {
    static unsigned char depth;
    if (++depth < 15)
        nest();
    else
        qp_wait_blank();
    --depth;
}

static void dive(void) {
    for (;;)
        nest();
}
QP_C_THREAD(below, 3, rest, QP_NORMAL, 40, 32);
QP_C_THREAD(thread, 2, dive, QP_NORMAL, ROOM(STACK, 64), 64);

void main(void) {
    qp_c_thread_start(&below);
    qp_c_thread_start(&thread);
    rest();
}

#elif FAULT == 2 /* two locks, taken in two orders */
static qp_device_lock left, right;

static void take(qp_device_lock *first, qp_device_lock *second) {
    for (;;) {
        qp_lock(first);
        qp_wait_blank();
        qp_lock(second);
        qp_unlock(second);
        qp_unlock(first);
    }
}

static void rival(void) { take(ROOM(&right, &left), ROOM(&left, &right)); }
QP_C_THREAD(thread, 2, rival, QP_NORMAL, 48, 64);

void main(void) {
    qp_c_thread_start(&thread);
    take(&left, &right);
}

#elif FAULT == 3 /* damage to the heap, which HARM chooses, and which all but the first then hide  \
                  */
static char area[600], *gap, *name, *next, *other, kept;

void main(void) {
    qp_heap_init(area, sizeof area);
    qp_heap_claim(&gap, 20);
    qp_heap_claim(&name, 8);
    qp_heap_claim(&next, 300);
#if HARM == 4
    qp_heap_release(&gap);
    qp_heap_tidy();
    memset(name, 1, 8);
    memset(next, 1, 300);
#endif
    kept = name[ROOM(8, 7)];
#if HARM == 5
    name += ROOM(1, 0); /* harm */
#elif HARM == 6
    qp_heap_claim(ROOM(&name, &other), 8); /* harm */
#else
    name[ROOM(8, 7)] = kept ^ 0x55; /* harm */
#endif
#if HARM == 1
    name[ROOM(8, 7)] = kept;
#elif HARM == 2
    qp_heap_release(&next);
#elif HARM
    qp_heap_done();
#endif
    rest();
}

#elif FAULT == 4 /* a background thread beneath one that never blocks */
QP_C_THREAD(thread, 2, rest, QP_BACKGROUND, 48, 32);

void main(void) {
    qp_c_thread_start(&thread);
    while (!MENDED)
        ;
    rest();
}

#elif FAULT == 9 /* two background threads beneath one that never blocks */
static qp_semaphore never;
static void wait(void) {
    for (;;)
        qp_wait(&never);
}
QP_C_THREAD(one, 2, wait, QP_BACKGROUND, 48, 32);
QP_C_THREAD(two, 3, rest, QP_BACKGROUND, 48, 32);

void main(void) {
    qp_c_thread_start(&one);
    qp_wait_blank();
    qp_signal(&never);
    qp_c_thread_start(&two);
    while (!MENDED)
        ;
    rest();
}

#else /* two pre-empted threads in one routine */
static qp_device_lock lock;
static unsigned total;

#if FAULT == 5   /* which keeps a static local */
static void work(unsigned char seed) {
    static const char *const words[] = {"static int a;", "}"}; /* static int b; */
    unsigned char pause = sizeof words;
    static unsigned char spare[2], kept;
    kept = seed;
    (void)spare[0];
    for (pause = 0; pause < 9; ++pause)
        ;
    if (kept != seed)
        total = 1;
}
#elif FAULT == 6 /* which adds to a total */
static void work(unsigned char seed) { total += seed; }
#elif FAULT == 8 /* which is the library's, and keeps four bytes */
static void work(unsigned char seed) { rand(); }
#else            /* which does that through a pointer */
static unsigned *where = &total;
static void work(unsigned char seed) { *where += seed; }
#endif

static void repeat(unsigned char seed) {
    for (;;) {
        if (MENDED)
            qp_lock(&lock);
        work(seed);
        if (MENDED)
            qp_unlock(&lock);
    }
}

static void rival(void) { repeat(3); }
QP_C_THREAD(thread, 2, rival, QP_NORMAL, 48, 64);

void main(void) {
    qp_c_thread_start(&thread);
    qp_preempt(3, QP_HZ(240));
    repeat(5);
}
#endif
