/* Button events. qprof-jobs(3) is the reference. */
#ifndef QP_CONTROLS_H
#define QP_CONTROLS_H

#include "qp_queue.h"

#define QP_BUTTON_A 0x001
#define QP_BUTTON_B 0x002
#define QP_BUTTON_OPTION2 0x004
#define QP_BUTTON_OPTION1 0x008
#define QP_BUTTON_RIGHT 0x010
#define QP_BUTTON_LEFT 0x020
#define QP_BUTTON_DOWN 0x040
#define QP_BUTTON_UP 0x080
#define QP_BUTTON_PAUSE 0x100

/* Each job, unless NULL, is posted with the button's QP_BUTTON_ bit. */
typedef struct {
    qp_job press, release;
} qp_button;

typedef struct {
    qp_button a, b, option2, option1, right, left, down, up, pause;
} qp_controls;

/* The buttons held, as the events so far tell it. */
extern unsigned qp_buttons;

void __fastcall__ qp_controls_use(const qp_controls *table); /* NULL for no events */
void qp_controls_scan(void);                                 /* at any rate */
void qp_controls_sample(void);                               /* at most once in 5 ms */

#endif
