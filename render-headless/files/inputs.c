#include "render-headless/files/inputs.h"

#include <errno.h>
#include <fts.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/// Only the pages that are used take memory.
enum { SLOTS = 1 << 20 };

/// A hash set with linear probing. Zero is an empty slot.
static _Atomic uint64_t *slots;

bool inputs_begin(rbl_error *error) {
    void *shared =
        mmap(NULL, SLOTS * sizeof *slots, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) return rbl_fail(error, RBL_FAULT, "cannot start: %s", strerror(errno));
    slots = shared;
    return true;
}

/// Whether the set holds what the path leads to. One that is full holds everything, so that nothing is lost.
static bool find(const char *path, bool adds) {
    struct stat status;
    if (!slots || stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return false;
    uint64_t key = XXH64(&status.st_ino, sizeof status.st_ino, status.st_dev) | 1;
    for (uint64_t probe = 0; probe < SLOTS; probe++) {
        _Atomic uint64_t *slot = &slots[(key / 2 + probe) % SLOTS];
        uint64_t held = *slot;
        if (!held && adds && atomic_compare_exchange_strong(slot, &held, key)) return true;
        if (!held || held == key) return held;
    }
    return true;
}

void inputs_add(const char *path) { find(path, true); }

bool inputs_spare(const char *path, rbl_error *error) {
    return !find(path, false) || rbl_fail(error, RBL_BAD_INPUT,
                                          "%.800s is an input of this command, whose output would overwrite "
                                          "it; copy it away, or send the output elsewhere",
                                          path);
}

bool inputs_spare_all(const char *folder, rbl_error *error) {
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk) return rbl_fail(error, RBL_FAULT, "cannot read %.800s: %s", folder, strerror(errno));
    bool ok = true;
    for (FTSENT *found; ok && (found = fts_read(walk));) ok = inputs_spare(found->fts_path, error);
    fts_close(walk);
    return ok;
}
