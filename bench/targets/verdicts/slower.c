/// Linked into a copy of rubble with --wrap, this makes each piece of the core's work take 10% more processor
/// time.
#include <time.h>

#include "core/base/meter.h"

static const double SLOWDOWN = 0.1;

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker chooses these names.
void __real_rbl_meter_stop(rbl_meter *meter);
void __wrap_rbl_meter_stop(rbl_meter *meter);

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

void __wrap_rbl_meter_stop(rbl_meter *meter) {
    double now_ms = cpu_ms(), until_ms = now_ms + SLOWDOWN * (now_ms - meter->cpu_began_ms);
    while (cpu_ms() < until_ms) continue;
    __real_rbl_meter_stop(meter);
}
// NOLINTEND(clang-diagnostic-reserved-identifier)
