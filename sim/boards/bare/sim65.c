/* Serves the system calls and counters of cc65's simulator targets. */
#include "sim/boards/bare/sim65.h"

#include "sim/boards/bare/files.h"

enum {
    COUNTER_LATCH = 0xFFC0,
    COUNTER_SELECT = 0xFFC1,
    COUNTER_VALUE = 0xFFC2,
    CONTROL_CPU = 0xFFCA,
    CONTROL_TRACE,
    OLD_STACK_TOP = 0xFFF0,
    CALL_SEEK = 0xFFF1,
    CALL_REMOVE,
    CALL_MAP_ERROR,
    CALL_OPEN,
    CALL_CLOSE,
    CALL_READ,
    CALL_WRITE,
    CALL_ARGUMENTS,
    CALL_EXIT,
    RESET_VECTOR = 0xFFFC,
};

enum { NANOSECONDS = 1000000000, DEFAULT_MODE = 3, ARGUMENT_BYTES = 1024 };

/* What a call to the host gave. */
typedef struct {
    int64_t result;
    size_t data; /* where in Host.data the bytes that it read begin */
    uint16_t call;
} Answer;

/* The host's files, and a journal of the calls to them, which snapshots share. A call that is in
 * the journal is not made again. */
typedef struct {
    Files files;
    GArray *answers;
    GByteArray *data;
} Host;

struct Sim65 {
    Machine *machine;
    Cpu *cpu;
    char *const *arguments;
    uint8_t c_stack_pointer;
    Host *host;
    size_t calls;                              /* to the host, so far */
    uint64_t cycles, instructions, nmis, irqs; /* as latched */
};

static uint16_t read_word(const Cpu *cpu, uint16_t address) {
    return (uint16_t)(cpu->memory[address] | cpu->memory[(uint16_t)(address + 1)] << 8);
}

static void write_bytes(Cpu *cpu, uint16_t address, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        cpu_poke(cpu, (uint16_t)(address + i), ((const uint8_t *)bytes)[i]);
}

static void write_word(Cpu *cpu, uint16_t address, uint16_t word) {
    write_bytes(cpu, address, (uint8_t[]){(uint8_t)word, (uint8_t)(word >> 8)}, 2);
}

/* Takes `size` bytes off the C stack, and returns the first two. */
static uint16_t pop(Sim65 *sim65, unsigned size) {
    uint16_t top = read_word(sim65->cpu, sim65->c_stack_pointer);
    write_word(sim65->cpu, sim65->c_stack_pointer, (uint16_t)(top + size));
    return read_word(sim65->cpu, top);
}

static char *read_string(const Cpu *cpu, uint16_t address) {
    return g_strndup((const char *)cpu->memory + address,
                     strnlen((const char *)cpu->memory + address, MEMORY_SIZE - (size_t)address));
}

static bool is_new_call(const Sim65 *sim65) { return sim65->calls == sim65->host->answers->len; }

/* Moves past a call, whose `result` counts only if it is new. A rerun that has taken another course
 * finds that the call fails. */
static Answer answer(Sim65 *sim65, uint16_t call, int64_t result) {
    Host *host = sim65->host;
    if (is_new_call(sim65))
        g_array_append_vals(host->answers, &(Answer){result, host->data->len, call}, 1);
    Answer kept = g_array_index(host->answers, Answer, sim65->calls++);
    return kept.call == call ? kept : (Answer){.result = -1};
}

#define ASK_HOST(sim65, call, function, ...)                                                       \
    answer(sim65, call, is_new_call(sim65) ? function(&(sim65)->host->files, __VA_ARGS__) : 0)

static int call_open(Sim65 *sim65) {
    unsigned mode = sim65->cpu->y >= 6 ? pop(sim65, sim65->cpu->y - 4U) : DEFAULT_MODE;
    unsigned flags = pop(sim65, 2);
    g_autofree char *name = read_string(sim65->cpu, pop(sim65, 2));
    return (int)ASK_HOST(sim65, CALL_OPEN, files_open, name, flags, mode).result;
}

static int call_remove(Sim65 *sim65, uint16_t address) {
    g_autofree char *name = read_string(sim65->cpu, address);
    return (int)ASK_HOST(sim65, CALL_REMOVE, files_remove, name).result;
}

/* The result is a long, whose high half goes in cc65's `sreg`, just after the stack pointer. */
static int call_seek(Sim65 *sim65, uint16_t whence) {
    uint32_t offset = pop(sim65, 2);
    offset |= (uint32_t)pop(sim65, 2) << 16;
    unsigned file = pop(sim65, 2);
    uint32_t position =
        (uint32_t)ASK_HOST(sim65, CALL_SEEK, files_seek, file, (int32_t)offset, whence).result;
    write_word(sim65->cpu, sim65->c_stack_pointer + 2, (uint16_t)(position >> 16));
    return (uint16_t)position;
}

static int call_transfer(Sim65 *sim65, uint16_t count, bool writes) {
    uint16_t address = pop(sim65, 2), file = pop(sim65, 2);
    size_t size = MIN(count, MEMORY_SIZE - (size_t)address);
    if (writes)
        return (int)ASK_HOST(sim65, CALL_WRITE, files_write, file, sim65->cpu->memory + address,
                             size)
            .result;
    g_autofree uint8_t *buffer = g_malloc(size);
    bool is_new = is_new_call(sim65);
    Answer read = ASK_HOST(sim65, CALL_READ, files_read, file, buffer, size);
    if (read.result <= 0)
        return (int)read.result;
    size = MIN(size, (size_t)read.result);
    if (is_new)
        g_byte_array_append(sim65->host->data, buffer, (guint)size);
    write_bytes(sim65->cpu, address, sim65->host->data->data + read.data, size);
    return (int)size;
}

static int call_arguments(Sim65 *sim65, uint16_t argv) {
    Cpu *cpu = sim65->cpu;
    unsigned count = sim65->arguments ? g_strv_length((char **)sim65->arguments) : 0;
    uint16_t table = (uint16_t)(read_word(cpu, sim65->c_stack_pointer) - 2 * (count + 1));
    uint16_t top = table;
    for (unsigned i = 0; i < count; i++) {
        size_t size = strlen(sim65->arguments[i]) + 1;
        top = (uint16_t)(top - size);
        write_bytes(cpu, top, sim65->arguments[i], size);
        write_word(cpu, (uint16_t)(table + 2 * i), top);
    }
    write_word(cpu, (uint16_t)(table + 2 * count), 0);
    write_word(cpu, argv, table);
    write_word(cpu, sim65->c_stack_pointer, top);
    return (int)count;
}

static int call(Sim65 *sim65, uint16_t address, uint16_t last) {
    switch (address) {
    case CALL_SEEK:
        return call_seek(sim65, last);
    case CALL_REMOVE:
        return call_remove(sim65, last);
    case CALL_MAP_ERROR:
        return last ? -1 : 0;
    case CALL_OPEN:
        return call_open(sim65);
    case CALL_CLOSE:
        return (int)ASK_HOST(sim65, CALL_CLOSE, files_close, last).result;
    case CALL_ARGUMENTS:
        return call_arguments(sim65, last);
    default:
        return call_transfer(sim65, last, address == CALL_WRITE);
    }
}

void sim65_call(Sim65 *sim65, uint16_t address) {
    Cpu *cpu = sim65->cpu;
    if (address == CALL_EXIT) {
        sim65->machine->state = MACHINE_EXITED;
        sim65->machine->exit_code = cpu->a;
        return;
    }
    unsigned result = (unsigned)call(sim65, address, (uint16_t)(cpu->a | cpu->x << 8));
    cpu->a = (uint8_t)result;
    cpu->x = (uint8_t)(result >> 8);
    cpu_return(cpu);
}

static uint64_t selected_counter(const Sim65 *sim65) {
    uint64_t nanoseconds = sim65->cycles * (NANOSECONDS / sim65->machine->ticks_per_second);
    switch (sim65->cpu->memory[COUNTER_SELECT]) {
    case 0x00:
        return sim65->cycles;
    case 0x01:
        return sim65->instructions;
    case 0x02:
        return sim65->irqs;
    case 0x03:
        return sim65->nmis;
    case 0x80:
        return nanoseconds;
    case 0x81:
        return nanoseconds / NANOSECONDS << 32 | nanoseconds % NANOSECONDS;
    default:
        return 0;
    }
}

uint8_t sim65_read(Sim65 *sim65, uint16_t address) {
    if (address == CONTROL_CPU)
        return sim65->machine->model == CPU_65C02;
    if (address < COUNTER_VALUE || address > CONTROL_CPU)
        return sim65->cpu->memory[address];
    return (uint8_t)(selected_counter(sim65) >> 8 * (address - COUNTER_VALUE));
}

static void map_counters(Cpu *cpu, bool on) {
    cpu_trap(cpu, COUNTER_LATCH, OLD_STACK_TOP - COUNTER_LATCH, TRAP_DEVICE, on);
}

void sim65_write(Sim65 *sim65, uint16_t address, uint8_t value, uint64_t irq_count,
                 uint64_t nmi_count) {
    sim65->cpu->memory[address] = value;
    if (address == COUNTER_LATCH) {
        sim65->cycles = cpu_now(sim65->cpu).cycles;
        sim65->instructions = cpu_instructions(sim65->cpu);
        sim65->irqs = irq_count;
        sim65->nmis = nmi_count;
    } else if (address != COUNTER_SELECT && address != CONTROL_CPU && address != CONTROL_TRACE) {
        /* Only cc65 2.19 writes here: its C stack starts above the counters and grows over them. */
        map_counters(sim65->cpu, false);
    }
}

static size_t argument_bytes(char *const *arguments) {
    size_t size = 0;
    for (; arguments && *arguments; arguments++)
        size += strlen(*arguments) + 1 + sizeof(uint16_t);
    return size;
}

Sim65 *sim65_new(Machine *machine, const MachineSetup *setup, const Image *image, GError **error) {
    if (argument_bytes(setup->arguments) > ARGUMENT_BYTES) {
        fail(error, "the program's arguments take more than %d bytes of its C stack; shorten them",
             ARGUMENT_BYTES);
        return NULL;
    }
    Cpu *cpu = &machine->cpu;
    g_autofree Sim65 *sim65 = g_new(Sim65, 1);
    *sim65 = (Sim65){machine, cpu, setup->arguments, .c_stack_pointer = image->c_stack_pointer};
    Files files;
    if (!files_init(&files, setup, error))
        return NULL;
    sim65->host = g_atomic_rc_box_new(Host);
    *sim65->host = (Host){files, g_array_new(false, false, sizeof(Answer)), g_byte_array_new()};
    memset(cpu->memory, 0xFF, MEMORY_SIZE);
    write_word(cpu, RESET_VECTOR, image->entry);
    cpu->memory[COUNTER_SELECT] = 0;

    /* A program for cc65 2.19 may itself reach the addresses that later versions took. */
    size_t end = image->load + image->body_size;
    map_counters(cpu, end <= COUNTER_LATCH);
    uint16_t first = end <= CALL_SEEK ? CALL_SEEK : CALL_OPEN;
    cpu_trap(cpu, first, CALL_EXIT + 1U - first, TRAP_ENTER, true);
    return g_steal_pointer(&sim65);
}

static void clear_host(void *box) {
    Host *host = box;
    files_deinit(&host->files);
    g_array_unref(host->answers);
    g_byte_array_unref(host->data);
}

static void release_host(void *host) { g_atomic_rc_box_release_full(host, clear_host); }

void sim65_free(Sim65 *sim65) {
    release_host(sim65->host);
    g_free(sim65);
}

void sim65_transfer(Sim65 *sim65, Transfer *transfer) {
    sim65->host = transfer_object(transfer, sim65->host, g_atomic_rc_box_acquire, release_host);
    TRANSFER_MEMBERS(transfer, sim65, calls, irqs);
    TRANSFER(transfer, sim65->irqs);
}
