/* Turns a capture's samples into ticks, and its ticks into bus cycles. */
#include "tests/capture/capture.h"

#include <string.h>
#include <zip.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)

enum { CLK, RAS, CAS, A0, PROBES = A0 + 8 };

/* Samples after the clock rises, at 100 MHz: the address is steady at first, the strobes later. */
enum { ADDRESS_SAMPLE = 1, STROBE_SAMPLE = 4 };

enum { CPUSLEEP = 0xFD91, BURST_TICKS = 28 };

/* The strobes are active when low. */
typedef struct {
    bool ras, cas;
    uint8_t address;
} Pins;

static bool append_member(zip_t *zip, const char *name, GString *bytes) {
    zip_file_t *file = zip_fopen(zip, name, 0);
    if (!file)
        return false;
    char buffer[1 << 16];
    for (zip_int64_t size; (size = zip_fread(file, buffer, sizeof buffer)) > 0;)
        g_string_append_len(bytes, buffer, size);
    return zip_fclose(file) == 0;
}

/* One bit for each sample, lowest first. Empty if there is no such probe. */
static GBytes *read_probe(zip_t *zip, GKeyFile *header, const char *name) {
    GString *bits = g_string_new(NULL);
    int count = g_key_file_get_integer(header, "header", "total probes", NULL);
    for (int probe = 0; probe < count; probe++) {
        char key[32];
        g_snprintf(key, sizeof key, "probe%d", probe);
        g_autofree char *label = g_key_file_get_string(header, "header", key, NULL);
        if (g_strcmp0(label, name) != 0)
            continue;
        int block = 0;
        do
            g_snprintf(key, sizeof key, "L-%d/%d", probe, block++);
        while (append_member(zip, key, bits));
        break;
    }
    return g_string_free_to_bytes(bits);
}

static bool level(const uint8_t *bits, size_t sample) { return bits[sample / 8] >> sample % 8 & 1; }

static GArray *sample_ticks(const uint8_t *const *probes, size_t samples) {
    GArray *ticks = g_array_new(false, false, sizeof(Pins));
    for (size_t i = 1; i + STROBE_SAMPLE < samples; i++) {
        if (level(probes[CLK], i - 1) || !level(probes[CLK], i))
            continue;
        Pins pins = {level(probes[RAS], i + STROBE_SAMPLE), level(probes[CAS], i + STROBE_SAMPLE),
                     0};
        for (int bit = 0; bit < 8; bit++)
            pins.address |= level(probes[A0 + bit], i + ADDRESS_SAMPLE) << bit;
        g_array_append_val(ticks, pins);
    }
    return ticks;
}

static GArray *read_ticks(const char *path, GError **error) {
    static const char *const names[PROBES] = {"CLK", "RAS", "CAS", "A0", "A1", "A2",
                                              "A3",  "A4",  "A5",  "A6", "A7"};
    g_autoptr(zip_t) zip = zip_open(path, ZIP_RDONLY, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GKeyFile) header = g_key_file_new();
    if (!zip || !append_member(zip, "header", text) ||
        !g_key_file_load_from_data(header, text->str, text->len, 0, NULL)) {
        fail(error, "%s cannot be read as a DSView capture", path);
        return NULL;
    }
    g_autofree char *rate = g_key_file_get_string(header, "header", "samplerate", NULL);
    if (g_strcmp0(rate, "100 MHz") != 0) {
        fail(error, "%s was not sampled at 100 MHz", path);
        return NULL;
    }
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    const uint8_t *probes[PROBES];
    size_t samples = SIZE_MAX;
    for (int probe = 0; probe < PROBES; probe++) {
        size_t size;
        g_ptr_array_add(kept, read_probe(zip, header, names[probe]));
        probes[probe] = g_bytes_get_data(kept->pdata[probe], &size);
        samples = MIN(samples, 8 * size);
        if (!size) {
            fail(error, "%s has no probe named %s", path, names[probe]);
            return NULL;
        }
    }
    return sample_ticks(probes, samples);
}

/* Whether the next ticks have the shape: H for RAS high, - for RAS low, and C for CAS low too. */
static bool looks_like(const Pins *pins, const char *shape) {
    for (; *shape; shape++, pins++)
        if (*shape != (pins->ras ? 'H' : pins->cas ? '-' : 'C'))
            return false;
    return true;
}

/* The cycle that starts at `pins`; one tick of CYCLE_SUZY if it is none of Mikey's. */
static BusCycle recognise(const Pins *pins, const Pins *end, uint8_t row) {
    if (looks_like(pins, "HH-C-C-C-CHH-CHH-C-C-C-CHH-C") && pins[12].address == pins[13].address &&
        pins[26].address == pins[27].address && pins[26].address == (uint8_t)(pins[12].address + 1))
        return (BusCycle){.ticks = BURST_TICKS, .kind = CYCLE_BURST};
    if (looks_like(pins, "HH-CH") && pins[2].address == pins[3].address)
        return (BusCycle){.ticks = 4, .kind = CYCLE_REFRESH};
    if (looks_like(pins, "HH-C-") && !looks_like(pins, "HH-C-C"))
        return (BusCycle){0, 5, CYCLE_READ, pins[2].address << 8 | pins[3].address};
    if (looks_like(pins, "HH--CH"))
        return (BusCycle){0, 5, CYCLE_WRITE, pins[2].address << 8 | pins[4].address};
    if (looks_like(pins, "--C-"))
        return (BusCycle){0, 4, CYCLE_FAST, row << 8 | pins[2].address};
    if (!looks_like(pins, "HHHHH") || pins[2].address < 0xFC)
        return (BusCycle){.ticks = 1, .kind = CYCLE_SUZY};
    /* The cycle ends two ticks before RAS falls, or before another register's high byte shows. */
    unsigned ticks = 5;
    while (pins + ticks < end && pins[ticks + 2].ras &&
           (pins[ticks + 2].address == pins[3].address || !pins[ticks + 3].ras))
        ticks++;
    return (BusCycle){0, ticks, CYCLE_REGISTER, pins[2].address << 8 | pins[3].address};
}

static void append_cycle(GArray *cycles, BusCycle cycle) {
    BusCycle *last = cycles->len ? &g_array_index(cycles, BusCycle, cycles->len - 1) : NULL;
    if (last && last->kind == CYCLE_SUZY && cycle.kind == CYCLE_SUZY)
        last->ticks += cycle.ticks;
    else
        g_array_append_val(cycles, cycle);
}

GArray *capture_read(const char *path, GError **error) {
    g_autoptr(GArray) ticks = read_ticks(path, error);
    if (!ticks)
        return NULL;
    GArray *cycles = g_array_new(false, false, sizeof(BusCycle));
    const Pins *pins = (const Pins *)ticks->data;
    size_t end = ticks->len > 2 * BURST_TICKS ? ticks->len - 2 * BURST_TICKS : 0;
    uint16_t address = 0, resumption = 0; /* the CPU's last; where it will wake, if it sleeps */
    uint8_t row = 0;
    for (size_t tick = 0; tick < end;) {
        BusCycle cycle = recognise(pins + tick, pins + end, row);
        bool display = cycle.kind == CYCLE_BURST || cycle.kind == CYCLE_REFRESH;
        if (resumption && cycle.kind == CYCLE_READ && cycle.address == resumption)
            resumption = 0;
        if (resumption && !display) {
            cycle = (BusCycle){.ticks = 1, .kind = CYCLE_SUZY};
        } else if (cycle.kind == CYCLE_REGISTER && cycle.address == CPUSLEEP) {
            cycle.ticks = 5;
            resumption = address + 1;
        } else if (cycle.kind == CYCLE_READ || cycle.kind == CYCLE_FAST) {
            address = cycle.address;
            row = address >> 8;
        }
        cycle.tick = tick;
        append_cycle(cycles, cycle);
        tick += cycle.ticks;
    }
    return cycles;
}
