/* Two slow effects of a falling-blocks game, each a chain of tiny jobs: the score rolls up to its
 * new value while the well is cleared row by row. Each job posts its successor behind the other
 * chain's, so they advance together with no threads. */
#include <qp_queue.h>
#include <string.h>

#include "../check.h"

#define ROWS 20
#define COLUMNS 10
#define POINTS_A_STEP 35

QP_QUEUE(2);

static unsigned char well[ROWS][COLUMNS];
static unsigned shown_score;
static unsigned char rows_cleared;

static void __fastcall__ roll_score(unsigned target) {
    check(shown_score == rows_cleared * POINTS_A_STEP, "the score ran out of step with the well");
    shown_score += POINTS_A_STEP;
    if (shown_score != target)
        qp_post(roll_score, target);
}

static void __fastcall__ clear_row(unsigned row) {
    memset(well[row], 0, COLUMNS);
    ++rows_cleared;
    if (row != 0)
        qp_post(clear_row, row - 1);
}

void qp_idle(void) { qp_exit(0); }

void main(void) {
    memset(well, 1, sizeof well);
    qp_post(roll_score, ROWS * POINTS_A_STEP);
    qp_post(clear_row, ROWS - 1);
    qp_run();
    check(shown_score == ROWS * POINTS_A_STEP, "the score stopped short");
    check(memchr(well, 1, sizeof well) == NULL, "the well is not empty");
    QP_DEBUG_EXIT = 0;
}
