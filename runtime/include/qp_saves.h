/* Saving to the cart's EEPROM. qprof-assets(3) is the reference.
 *
 * An area holds two copies, so a save that is cut short leaves the previous one readable. */
#ifndef QP_SAVES_H
#define QP_SAVES_H

#include "qp_objects.h"
#include "qp_suzy.h"

/* Chips, wired for 16-bit cells. Each value is the chip's size in units of 128 bytes. */
#define QP_93C46 1
#define QP_93C56 2
#define QP_93C66 4
#define QP_93C76 8
#define QP_93C86 16

#define QP_SAVE_OVERHEAD 6 /* an area of N bytes holds a save of N / 2 less this */

/* static qp_save scores = {QP_93C46, 0, 128, best, sizeof best}; */
typedef struct {
    unsigned char chip;
    unsigned start; /* of its area in the EEPROM; even */
    unsigned bytes; /* of that area; a multiple of 4 */
    void *data;     /* or a qp_table */
    unsigned size;
} qp_save;

qp_status __fastcall__ qp_save_data(qp_save *save);
qp_status __fastcall__ qp_restore_data(qp_save *save);  /* at most `size` bytes; sets `size` */
qp_status __fastcall__ qp_restore_block(qp_save *save); /* to a new heap block, owned by `data` */

/* The objects that have QP_OPTION_SAVE. Restoring adds to those already there. Both select. */
qp_status __fastcall__ qp_save_table(qp_save *save);
qp_status __fastcall__ qp_restore_table(qp_save *save);

#endif
