#include "bench/service/jobs/landlock.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bench/process/machine.h"

/// Declared here, as are the later rights, since the headers at hand may be older than the kernel.
typedef struct {
    uint64_t files, network, scopes;
} handled_rights;

enum {
    FIRST_FILE_RIGHTS = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1,
    MOVE_BETWEEN_FOLDERS = 1 << 13, ///< From version 2.
    TRUNCATE = 1 << 14,             ///< From version 3.
    BIND_AND_CONNECT_TCP = 3,       ///< From version 4.
    SOCKETS_AND_SIGNALS = 3,        ///< From version 6: none to a process outside the job.

    READ_FILE = LANDLOCK_ACCESS_FS_READ_FILE,
    READ_FOLDER = READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    RUN = READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE,
    /// No links, devices or sockets, and nothing there can be run.
    OWN = READ_FOLDER | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
          LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
          MOVE_BETWEEN_FOLDERS | TRUNCATE,
};

typedef struct {
    const char *path;
    uint64_t rights;
} grant;

/// What the loader, Mesa and the watchdog need. Those that a system lacks are passed over.
static const grant system_grants[] = {
    {OWN_BINARY, RUN},
    {"/lib", READ_FOLDER | RUN},
    {"/lib64", READ_FOLDER | RUN},
    {"/usr/lib", READ_FOLDER | RUN},
    {"/usr/lib64", READ_FOLDER | RUN},
    {"/usr/local/lib", READ_FOLDER},
    {"/etc/ld.so.cache", READ_FILE},
    {"/etc/glvnd", READ_FOLDER},
    {"/etc/drirc", READ_FILE},
    {"/usr/share/glvnd", READ_FOLDER},
    {"/usr/share/drirc.d", READ_FOLDER},
    {"/proc", READ_FOLDER}, // Landlock itself hides the memory, environment and files of other processes.
    {"/sys/devices/system/cpu", READ_FOLDER},
    {"/dev/null", READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE},
    {"/dev/urandom", READ_FILE},
};

static long kernel_version(void) {
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

/// Version 1 forbids every move between folders, which is how each command publishes its files.
bool landlock_is_available(void) { return kernel_version() >= 2; }

static bool allow(int rules, const handled_rights *handled, grant each) {
    struct landlock_path_beneath_attr rule = {each.rights & handled->files,
                                              open(each.path, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0) return false;
    bool ok = syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
    close(rule.parent_fd);
    return ok;
}

int landlock_rules_for(pool *memory, const job_folder *folder, rbl_error *error) {
    long version = kernel_version();
    handled_rights handled = {FIRST_FILE_RIGHTS | MOVE_BETWEEN_FOLDERS | (version >= 3 ? TRUNCATE : 0),
                              version >= 4 ? BIND_AND_CONNECT_TCP : 0,
                              version >= 6 ? SOCKETS_AND_SIGNALS : 0};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0 || !allow(rules, &handled, (grant){folder->files, OWN}) ||
        !allow(rules, &handled, (grant){folder->cache, OWN})) {
        rbl_fail(error, RBL_FAULT, "cannot confine the job: %s", strerror(errno));
        if (rules >= 0) close(rules);
        return -1;
    }
    for (size_t i = 0; i < sizeof system_grants / sizeof *system_grants; i++)
        allow(rules, &handled, system_grants[i]);
    const char *search_path = getenv("LD_LIBRARY_PATH");
    text_list libraries = text_split(memory, search_path ? search_path : "", ':');
    list_each (path, &libraries)
        if (**path == '/') allow(rules, &handled, (grant){*path, READ_FOLDER});
    return rules;
}

/// A server that runs as root would hand on powers that Landlock does not bound, such as reading another
/// process's environment. Passing over files' permissions is bounded by it, and may be how root reaches
/// --data.
static bool drop_capabilities(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    if (syscall(SYS_capget, &header, sets) != 0) return false;
    uint32_t kept = sets[0].permitted & CAP_TO_MASK(CAP_DAC_OVERRIDE);
    memset(sets, 0, sizeof sets);
    sets[0].permitted = sets[0].effective = kept;
    return syscall(SYS_capset, &header, sets) == 0;
}

bool landlock_enforce(int rules) {
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && drop_capabilities() &&
           syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}
