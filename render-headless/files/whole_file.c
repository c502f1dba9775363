#include "render-headless/files/whole_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "render-headless/files/inputs.h"

/// A path that cannot be written is the caller's to fix; a full or failing disk is not.
static bool fail_writing(const char *path, int cause, rbl_error *error) {
    bool is_machine = cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO ||
                      cause == ENOMEM || cause == EMFILE;
    return rbl_fail(error, is_machine ? RBL_FAULT : RBL_BAD_INPUT, "cannot write %.800s: %s", path,
                    strerror(cause));
}

/// Sets errno if it fails.
static bool make_folders_above(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool exists = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!exists) return false;
    }
    return true;
}

/// Beside the file, since a rename cannot cross file systems, and short, since the file's own name may
/// already be as long as a name can be.
static bool name_draft(whole_file *file) {
    static _Atomic unsigned drafts;
    const char *slash = strrchr(file->path, '/');
    int folder_length = slash ? (int)(slash + 1 - file->path) : 0;
    return snprintf(file->draft, sizeof file->draft, "%.*s.draft-%d-%u", folder_length, file->path,
                    (int)getpid(), drafts++) < (int)sizeof file->draft;
}

bool whole_file_open(whole_file *file, const char *path, rbl_error *error) {
    *file = (whole_file){0};
    if (!*path) return rbl_fail(error, RBL_BAD_INPUT, "cannot write a file that has no name");
    if (snprintf(file->path, sizeof file->path, "%s", path) >= (int)sizeof file->path)
        return fail_writing(path, ENAMETOOLONG, error);

    if (!inputs_spare(path, error)) return false;

    // A rename would put a plain file in the place of a device or a pipe, so those are written directly.
    struct stat existing;
    bool is_special = stat(path, &existing) == 0 && !S_ISREG(existing.st_mode);
    if (!is_special && !name_draft(file)) return fail_writing(path, ENAMETOOLONG, error);
    file->stream = fopen(is_special ? path : file->draft, "wbe");
    if (!file->stream && errno == ENOENT && make_folders_above(file->path))
        file->stream = fopen(file->draft, "wbe");
    return file->stream || fail_writing(path, errno, error);
}

/// A stream does not keep the cause of an earlier failure, but a draft that is written again gives it again.
static int find_cause(whole_file *file) {
    return *file->draft && (fputc(0, file->stream) == EOF || fflush(file->stream) != 0) ? errno : EIO;
}

bool whole_file_commit(whole_file *file, rbl_error *error) {
    int cause = fflush(file->stream) != 0 ? errno : ferror(file->stream) ? find_cause(file) : 0;
    if (fclose(file->stream) != 0 && !cause) cause = errno;
    file->stream = NULL;
    if (!cause && *file->draft && rename(file->draft, file->path) != 0) cause = errno;
    if (!cause) return true;
    if (*file->draft) unlink(file->draft);
    return fail_writing(file->path, cause, error);
}

void whole_file_discard(whole_file *file) {
    if (!file->stream) return;
    fclose(file->stream);
    file->stream = NULL;
    if (*file->draft) unlink(file->draft);
}
