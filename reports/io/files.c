#include "reports/io/files.h"

#include <errno.h>
#include <fts.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "render-headless/files/inputs.h"
#include "render-headless/files/whole_file.h"

enum { OPEN_FOLDERS = 16 };

const char *path_join(pool *memory, const char *folder, const char *name) {
    if (!*folder || strcmp(folder, ".") == 0) return name;
    return pool_format(memory, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(pool *memory, const char *path) {
    int length = (int)(path_name(path) - path);
    return length == 0 ? "." : pool_format(memory, "%.*s", length == 1 ? 1 : length - 1, path);
}

const char *path_without_extension(pool *memory, const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    bool has_stem = dot && dot > name + strspn(name, ".");
    return has_stem ? pool_format(memory, "%.*s", (int)(dot - path), path) : path;
}

const char *path_tidy(pool *memory, const char *path) {
    text_list steps = text_split(memory, path, '/'), kept = {0};
    list_each (step, &steps)
        if (**step && strcmp(*step, ".") != 0) list_add(memory, &kept, *step);
    const char *tidy = pool_format(memory, "%s%s", *path == '/' ? "/" : "", text_join(memory, &kept, "/"));

    char here[PATH_MAX];
    size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    if (length > 1 && strncmp(tidy, here, length) == 0 && (tidy[length] == '/' || !tidy[length]))
        tidy += length + (tidy[length] == '/');
    return *tidy ? tidy : ".";
}

const char *path_real(pool *memory, const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real)) return pool_copy(memory, real);
    if (strcmp(path, ".") == 0) return path; // The working folder has been removed.
    const char *folder = path_real(memory, path_folder(memory, path)), *name = path_name(path);
    if (strcmp(name, "..") == 0) return path_folder(memory, folder);
    return !*name || strcmp(name, ".") == 0 ? folder : path_join(memory, folder, name);
}

bool path_is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (length == 1 || !path[length] || path[length] == '/');
}

const char *path_from(pool *memory, const char *folder, const char *path) {
    const char *up = "";
    for (; strlen(folder) > 1 && !path_is_within(path, folder); folder = path_folder(memory, folder))
        up = pool_format(memory, "../%s", up);
    path += strlen(folder);
    return pool_format(memory, "%s%s", up, path + (*path == '/'));
}

bool path_stays_below(const char *path) {
    for (const char *step = path;; step++) {
        size_t length = strcspn(step, "/");
        if (length <= 2 && strspn(step, ".") == length) return false;
        step += length;
        if (!*step) return true;
    }
}

bool path_really_below(pool *memory, const char *folder, const char *file) {
    char real_folder[PATH_MAX], real_file[PATH_MAX];
    return path_stays_below(file) && realpath(folder, real_folder) &&
           realpath(path_join(memory, folder, file), real_file) &&
           strcmp(real_file, path_join(memory, real_folder, file)) == 0;
}

bool path_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool fail_on(const char *action, const char *path, int cause, rbl_error *error) {
    rbl_status status = cause == ENOSPC || cause == EDQUOT || cause == EIO ? RBL_FAULT : RBL_BAD_INPUT;
    return rbl_fail(error, status, "cannot %s %.800s: %s", action, path, strerror(cause));
}

bool folder_make(pool *memory, const char *path, rbl_error *error) {
    char *way = pool_format(memory, "%s/", path);
    for (char *slash = strchr(way + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int cause = mkdir(way, 0777) == 0 ? 0 : errno == EEXIST ? ENOTDIR : errno;
        if (cause && !path_is_folder(way)) return fail_on("make the folder", path, cause, error);
        *slash = '/';
    }
    return true;
}

bool folder_list(pool *memory, const char *folder, text_list *files, rbl_error *error) {
    *files = (text_list){0};
    char *root = pool_format(memory, "%s/.", folder);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk) return fail_on("read", folder, errno, error);

    bool ok = true;
    for (FTSENT *found; ok && (found = fts_read(walk));) {
        int kind = found->fts_info;
        if (found->fts_level > 0 && found->fts_name[0] == '.')
            fts_set(walk, found, FTS_SKIP);
        else if (kind == FTS_F || kind == FTS_SLNONE)
            list_add(memory, files, pool_copy(memory, found->fts_path + strlen(root) + 1));
        else if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
            ok = fail_on("read", path_tidy(memory, found->fts_path), found->fts_errno, error);
    }
    fts_close(walk);
    text_list_sort(files);
    return ok;
}

static int remove_found(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    remove(path);
    return 0;
}

void folder_remove(const char *path) { nftw(path, remove_found, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS); }

bool file_remove_below(pool *memory, const char *folder, const char *file, rbl_error *error) {
    const char *path = path_join(memory, folder, file);
    if (!inputs_spare(path, error)) return false;
    if (unlink(path) != 0 && errno != ENOENT) return fail_on("remove", path, errno, error);
    while (strchr(file, '/')) {
        file = path_folder(memory, file);
        if (rmdir(path_join(memory, folder, file)) != 0) break;
    }
    return true;
}

bool file_read(pool *memory, const char *path, file_content *content, rbl_error *error) {
    struct stat status;
    if (stat(path, &status) != 0) return fail_on("read", path, errno, error);
    if (!S_ISREG(status.st_mode)) return rbl_fail(error, RBL_BAD_INPUT, "%.800s is not a file", path);
    if (status.st_size > (off_t)FILE_MAX_MB << 20)
        return rbl_fail(error, RBL_OVER_LIMIT, "%.800s is over the limit of %d MB", path, FILE_MAX_MB);

    FILE *stream = fopen(path, "rbe");
    if (!stream) return fail_on("read", path, errno, error);
    content->bytes = pool_take(memory, (size_t)status.st_size + 1);
    content->size = fread(content->bytes, 1, (size_t)status.st_size, stream);
    bool ok = !ferror(stream) || fail_on("read", path, errno, error);
    fclose(stream);
    return ok;
}

bool file_copy(const char *from, const char *to, rbl_error *error) {
    pool memory = {0};
    file_content content = {0};
    whole_file copy;
    bool ok = file_read(&memory, from, &content, error) && whole_file_open(&copy, to, error);
    if (ok) fwrite(content.bytes, 1, content.size, copy.stream);
    pool_free(&memory);
    return ok && whole_file_commit(&copy, error);
}
