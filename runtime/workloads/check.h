/* Defines check(), so a workload includes it in one of its files only. */
#include <qp.h>

/* Unless `holds`, ends a run under qprof with the message. A console carries on. */
void __fastcall__ check(unsigned char holds, const char *message) {
    if (holds)
        return;
    while (*message != '\0')
        QP_DEBUG_CHAR = *message++;
    QP_DEBUG_FLUSH = 1;
    QP_DEBUG_EXIT = 1;
}
