/* Catches two tasks using Suzy or the cart at once, and an EEPROM that was not waited for. */
#ifndef QPROF_DEVICES_H
#define QPROF_DEVICES_H

#include "sim/analysis/hazards/hazards.h"
#include "sim/analysis/present.h"

typedef struct Devices Devices;

Devices *devices_new(Hazards *hazards);
void devices_free(Devices *devices);

/* For LOG_SUZY, LOG_CART, LOG_EEPROM_BUSY and LOG_SLEEP. */
void devices_take(Devices *devices, const Record *record, const Present *present);

#endif
