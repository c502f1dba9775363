#include "bench/process/clock.h"

double clock_read(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

const char *clock_date(pool *memory) {
    char text[sizeof "2025-01-31T12:00:00Z"] = "";
    struct tm parts;
    strftime(text, sizeof text, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    return pool_copy(memory, text);
}
