/* Relies on the library's capacities and idle hook. Prints a byte from ComLynx, and B's events. */
#include <lynx.h>
#include <qp_controls.h>

static void __fastcall__ received(unsigned byte) { QP_DEBUG_CHAR = byte; }

static void __fastcall__ pressed(unsigned button) {
    QP_DEBUG_CHAR = button == qp_buttons ? 'p' : '?';
}

static void __fastcall__ released(unsigned button) {
    QP_DEBUG_CHAR = button == QP_BUTTON_B ? 'r' : '?';
    qp_exit(0);
}

static const qp_controls controls = {{0, 0}, {pressed, released}};

void main(void) {
    unsigned unstirred;
    qp_random_seed(5);
    unstirred = qp_random();
    qp_random_seed(5);

    MIKEY.timer4.reload = 1;
    MIKEY.timer4.control = 0x18;
    MIKEY.serctl = 0x0C;
    MIKEY.serdat = '*';
    qp_comlynx_listen(received);
    qp_controls_use(&controls);
    qp_run();
    QP_DEBUG_FLUSH = 1;
    QP_DEBUG_EXIT = qp_random() == unstirred;
}
