/* Indirect calls that are no queues. KIND chooses which, COUNT how many objects there are, and SEED
 * what they do. */
#include <stdlib.h>

enum { ROUNDS = 12 };

typedef struct Object Object;
typedef void (*Method)(Object *object);
typedef struct {
    Method think, draw;
} Class;

struct Object {
    const Class *class;
    Method state;
    unsigned char mode;
};

static Object objects[COUNT], *pointers[COUNT];
static unsigned char modes[COUNT], code[64];
static int numbers[COUNT];
static Method current;
extern const Method methods[3];

static unsigned char any(unsigned char count) { return (rand() >> 4) % count; }

static void change(Object *object) {
    if (KIND == 1 || !any(4)) {
        object->state = current = methods[any(3)];
        modes[object - objects] = object->mode = any(3);
    }
    if (!any(16))
        objects[any(COUNT)].state = methods[any(3)];
}

void job_1(Object *object) { change(object); }
void job_2(Object *object) { change(object); }
void job_3(Object *object) { change(object); }

const Method methods[] = {job_1, job_2, job_3};
static const Class classes[] = {{job_1, job_2}, {job_2, job_3}, {job_3, job_1}};

static int rising(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static int falling(const void *a, const void *b) { return rising(b, a); }

static void call_back(Method method, unsigned char depth) {
    if (depth)
        call_back(method, depth - 1);
    else
        method(objects);
}

static void step(unsigned char i) {
    static unsigned char next;
    Object *object = pointers[i];
    switch (KIND) {
    case 0: /* vtables */
        object->class->think(object);
        object->class->draw(object);
        break;
    case 1: /* state machines, whose states are set at every step or only at some */
    case 2:
        object->state(object);
        break;
    case 3: /* a switch table */
        methods[modes[i]](object);
        break;
    case 4: /* ... whose index is worked out just before */
        modes[i] = any(3);
        methods[modes[i]](object);
        break;
    case 5: /* one pointer */
        current(object);
        break;
    case 6: /* a pointer that is handed down the C stack */
        call_back(methods[any(3)], any(4));
        break;
    case 7: /* a bytecode loop */
        methods[code[next++ % sizeof code]](object);
        break;
    default:
        numbers[i] = any(100);
        qsort(numbers, COUNT, sizeof *numbers, any(2) ? rising : falling);
        methods[any(3)](object);
    }
}

int main(void) {
    unsigned char round, i;
    srand(SEED);
    current = job_1;
    for (i = 0; i < sizeof code; ++i)
        code[i] = any(3);
    for (i = 0; i < COUNT; ++i) {
        pointers[i] = objects + i;
        objects[i].class = classes + any(3);
        objects[i].state = methods[any(3)];
    }
    for (round = 0; round < ROUNDS; ++round)
        for (i = 0; i < COUNT; ++i)
            step(i);
    return 0;
}
