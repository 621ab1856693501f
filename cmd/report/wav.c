/* The `wav` format. The samples wait in a temporary file, since the header states their number. */
#include "cmd/report/formats.h"

#include <errno.h>

enum { HEADER_BYTES = 44, CHUNK_HEADER_BYTES = 8, FORMAT_BYTES = 16, FORMAT_PCM = 1 };

#define MOST_SAMPLES ((UINT32_MAX - HEADER_BYTES) / sizeof(Sample))

typedef struct {
    FILE *spool;
    uint64_t count;
    int failure; /* an errno */
} SampleSpool;

static void record(void *context, uint64_t first, const Sample *samples, size_t count) {
    SampleSpool *tape = context;
    for (; !tape->failure && tape->count < first + count; tape->count++) {
        const int16_t *sides = samples[tape->count - first].sides;
        Sample sample = {{GINT16_TO_LE(sides[0]), GINT16_TO_LE(sides[1])}};
        if (tape->count < MOST_SAMPLES && !fwrite_unlocked(&sample, sizeof sample, 1, tape->spool))
            tape->failure = errno;
    }
}

void wav_open(Writer *writer) {
    SampleSpool *tape = g_new0(SampleSpool, 1);
    tape->spool = tmpfile();
    tape->failure = tape->spool ? 0 : errno;
    writer->sound = (SoundSink){record, tape};
}

static void put_number(FILE *out, uint64_t number, size_t bytes) {
    uint64_t little = GUINT64_TO_LE(number);
    fwrite(&little, 1, bytes, out);
}

static void put_header(FILE *out, uint64_t data_bytes) {
    fputs("RIFF", out);
    put_number(out, HEADER_BYTES - CHUNK_HEADER_BYTES + data_bytes, 4);
    fputs("WAVEfmt ", out);
    put_number(out, FORMAT_BYTES, 4);
    put_number(out, FORMAT_PCM, 2);
    put_number(out, SOUND_SIDES, 2);
    put_number(out, SOUND_RATE, 4);
    put_number(out, SOUND_RATE * sizeof(Sample), 4);
    put_number(out, sizeof(Sample), 2);
    put_number(out, 8 * sizeof(int16_t), 2);
    fputs("data", out);
    put_number(out, data_bytes, 4);
}

bool wav_write(Writer *writer, G_GNUC_UNUSED const Report *report, GError **error) {
    SampleSpool *tape = writer->sound.context;
    if (tape->count > MOST_SAMPLES)
        return fail(error, "a WAV file holds 6 hours of sound at most; make the run shorter");
    if (!tape->failure && fseek(tape->spool, 0, SEEK_SET) != 0)
        tape->failure = errno;
    if (tape->failure)
        return fail(error, "cannot keep the sound in a temporary file: %s",
                    g_strerror(tape->failure));
    put_header(writer->out, tape->count * sizeof(Sample));
    char buffer[1 << 16];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, tape->spool)) > 0;)
        fwrite(buffer, 1, size, writer->out);
    return true;
}

void wav_close(Writer *writer) {
    SampleSpool *tape = writer->sound.context;
    if (tape->spool)
        fclose(tape->spool);
    g_free(tape);
}
