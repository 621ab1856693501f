#include "sim/machine.h"

#include "sim/boards/bare/bare.h"
#include "sim/boards/lynx/lynx.h"

Machine *machine_new(const MachineSetup *setup, const Image *image, GError **error) {
    bool lynx = setup->model == CPU_LYNX1 || setup->model == CPU_LYNX2;
    if (!lynx && (image->kind == IMAGE_CART || image->kind == IMAGE_BS93))
        fail(error, "this is a Lynx program; run it with --machine lynx2 or lynx1");
    else if (lynx && image->kind == IMAGE_SIM65)
        fail(error, "this is a sim65 program; run it with --machine 65c02 or 6502");
    else if (lynx && setup->irq_period)
        fail(error, "--irq-period is for --machine 65c02 or 6502; a Lynx has its own timers");
    else
        return lynx ? lynx_new(setup, image, error) : bare_new(setup, image, error);
    return NULL;
}
