#include "bench/process/machine.h"

#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "bench/process/clock.h"
#include "core/base/hash.h"
#include "reports/io/files.h"

enum { LINE_SIZE = 256, PROBE_TASKS = 10000 };

uint32_t machine_cores(void) {
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                     : sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 1 ? (uint32_t)cores : 1;
}

uint32_t machine_jobs(uint32_t threads) {
    uint32_t jobs = machine_cores() / (threads ? threads : 1);
    return jobs ? jobs : 1;
}

static const char *processor_name(pool *memory) {
    char line[LINE_SIZE], name[LINE_SIZE] = "unknown";
    FILE *stream = fopen("/proc/cpuinfo", "re");
    while (stream && fgets(line, sizeof line, stream))
        if (sscanf(line, "model name : %255[^\n]", name) == 1) break;
    if (stream) fclose(stream);
    return pool_copy(memory, name);
}

machine_record machine_describe(pool *memory) {
    struct utsname system = {0};
    uname(&system);
    return (machine_record){
        .cpu = processor_name(memory),
        .cores = machine_cores(),
        .memory_mb = (uint32_t)(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20),
        .system = pool_format(memory, "%s %s %s", system.sysname, system.release, system.machine),
    };
}

uint64_t machine_hash_binary(const char *path) {
    pool scratch = {0};
    file_content binary = {0};
    uint64_t hash =
        file_read(&scratch, path, &binary, NULL) ? rbl_hash_bytes(0, binary.bytes, binary.size) : 0;
    pool_free(&scratch);
    return hash;
}

build_record machine_describe_build(void) {
    build_record build = {.version = RBL_VERSION, .id = machine_hash_binary(OWN_BINARY)};
#ifdef __clang__
    build.compiler = __VERSION__;
#else
    build.compiler = "gcc " __VERSION__;
#endif
#ifdef __OPTIMIZE__
    build.optimized = true;
#endif
    return build;
}

double machine_speed(void) {
    double start_ms = clock_cpu_ms();
    double tasks = 0;
    for (int i = 0; i < PROBE_TASKS; i++)
        tasks += strtod("3.14159265358979323846264338327950288e-200", NULL) > 0;
    double elapsed_ms = clock_cpu_ms() - start_ms;
    return elapsed_ms > 0 ? tasks / elapsed_ms : 0;
}

uint64_t machine_waited_us(void) {
    FILE *stream = fopen("/proc/thread-self/schedstat", "re");
    if (!stream) return 0;
    uint64_t waited_ns = 0;
    bool ok = fscanf(stream, "%*u %" SCNu64, &waited_ns) == 1;
    fclose(stream);
    return ok ? waited_ns / 1000 : 0;
}
