/* Listens to a run for the HTML page, and cuts it into stretches.
 *
 * A stretch is a picture. Without pictures it is a frame, as is each frame of a picture that has
 * become very long. Without frames it is a length that grows with the run. Every stretch has its
 * sums; only those that the page may want have their stints too. */
#ifndef QPROF_RECORDING_H
#define QPROF_RECORDING_H

#include "cmd/report/spool.h"

/* The stints of stretches that are in no way special are kept until they come to this many bytes.
 */
enum { PLAIN_DETAIL_BYTES = 7500 * 1000 };

typedef struct {
    uint64_t start_ticks, end_ticks, work_ticks;
    uint64_t picture; /* 0 before the first swap */
    uint64_t frames;  /* that its picture took */
    Extent sums;      /* varints: a stint's key and the ticks of all with that key */
    Extent stints;    /* varints: key, ticks and cycles; the size is 0 if they were not kept */
} Stretch;

typedef struct {
    uint64_t number, start_ticks, end_ticks;
    uint64_t age; /* as in BusyFrame; 0 if it ended at rest */
    bool is_loading;
} RecordedFrame;

typedef struct Recording Recording;

/* Its context is a Recording. */
Timeline recording_new(bool has_frames);
void recording_free(Recording *recording);

/* After the run. The recording owns them. */
Spool *recording_spool(const Recording *recording);
const GArray *recording_stretches(const Recording *recording);
const GArray *recording_frames(const Recording *recording);

#endif
