/* A queue in C. BY chooses a ring of pointers, of ids, of structs, or of small or large structs
 * that are copied whole; or a list on the heap. From its first instruction, post() always takes the
 * same time to store the job. */
#include <stddef.h>
#include <stdlib.h>

enum { SIZE = 8, ROUNDS = 40 };

typedef void (*Job)(void);
typedef struct Node {
    struct Node *next;
    int argument;
    Job job;
} Node;

unsigned work;
static unsigned char head, tail;

void job_1(void) { ++work; }
void job_2(void) { work *= 3; }
void job_3(void) { work /= 7; }

static const Job jobs[] = {job_1, job_2, job_3};

#if BY == 0
static Job ring[SIZE];
#define PUT(id) ring[tail] = jobs[id]
#define GET() ring[head]
#elif BY == 1
static unsigned char ring[SIZE];
#define PUT(id) ring[tail] = id
#define GET() jobs[ring[head]]
#elif BY == 2
static struct {
    int argument;
    Job job;
} ring[SIZE];
#define PUT(id) ring[tail].job = jobs[id], ring[tail].argument = id
#define GET() ring[head].job
#elif BY == 3 || BY == 4
static struct {
#if BY == 4
    long wide;
#endif
    int argument;
    Job job;
} ring[SIZE], in, out;
#define PUT(id) in.job = jobs[id], ring[tail] = in
#define GET() (out = ring[head], out.job)
#else
static Node *first, *last, *fresh;
#endif

void post(unsigned char id) {
#if BY < 5
    PUT(id);
    tail = (tail + 1) % SIZE;
#else
    fresh->job = jobs[id];
    fresh->next = NULL;
    if (first)
        last->next = fresh;
    else
        first = fresh;
    last = fresh;
#endif
}

static void call(Job job) { job(); }

static void serve(void) {
#if BY < 5
    while (head != tail) {
        Job job = GET();
        head = (head + 1) % SIZE;
        call(job);
    }
#else
    while (first) {
        Node *node = first;
        Job job = node->job;
        first = node->next;
        free(node);
        call(job);
    }
#endif
}

int main(void) {
    unsigned char round, count;
    for (round = 0; round < ROUNDS; ++round) {
        for (count = rand() % 5; count; --count) {
#if BY == 5
            fresh = malloc(sizeof *fresh);
#endif
            post(rand() % 3);
        }
        serve();
    }
    return 0;
}
