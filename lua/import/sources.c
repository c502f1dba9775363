#include "lua/import/sources.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lua/import/model_file.h"
#include "lua/sandbox/confinement.h"

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

/// Assimp loops for ever on some truncated files. So its processor time is limited, by how much it has been
/// given.
static void allow_time_for(size_t bytes) {
    enum { BASE_S = 3, BYTES_A_SECOND = 500000 };
    static size_t total;
    total += bytes;
    struct rlimit limit;
    getrlimit(RLIMIT_CPU, &limit);
    limit.rlim_cur = BASE_S + total / BYTES_A_SECOND;
    setrlimit(RLIMIT_CPU, &limit);
}

/// Leaves the cause in errno if the file is not there. `subject` starts a message.
static source read_whole(const reader *self, const char *path, const char *subject) {
    errno = EACCES;
    if (!confinement_allows(path)) return (source){0};
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) return (source){0};
    if (!S_ISREG(status.st_mode)) {
        close(file);
        errno = S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
        return (source){0};
    }
    record_send_text(self, RECORD_FILE, path);
    if (status.st_size > (off_t)MODEL_FILE_MAX_MB << 20)
        reader_fail(self, RBL_OVER_LIMIT, "%s is over the limit of %d MiB", subject, MODEL_FILE_MAX_MB);
    allow_time_for((size_t)status.st_size);
    source whole = {path, reader_take(self, (size_t)status.st_size, 1), (size_t)status.st_size};
    if (read(file, whole.bytes, whole.size) != status.st_size)
        reader_fail(self, RBL_BAD_INPUT, "%s cannot be read to its end", subject);
    close(file);
    static const char lfs_pointer[] = "version https://git-lfs", mark[] = "\xef\xbb\xbf";
    if (strncmp(whole.bytes, lfs_pointer, strlen(lfs_pointer)) == 0)
        reader_fail(self, RBL_BAD_INPUT, "%s is a Git LFS pointer (run 'git lfs pull')", subject);
    if (!path_has_extension(path, "bin") && strncmp(whole.bytes, mark, strlen(mark)) == 0)
        whole.bytes += strlen(mark), whole.size -= strlen(mark);
    return whole;
}

source source_read_model(const reader *self) {
    source model = read_whole(self, self->path, "the file");
    if (!model.bytes)
        reader_fail(self, RBL_BAD_INPUT, "cannot read it: %s",
                    errno == ESPIPE ? "not an ordinary file" : strerror(errno));
    if (!model.size) reader_fail(self, RBL_BAD_INPUT, "the file is empty");
    return model;
}

static source read_beside(const reader *self, const char *name) {
    const char *slash = strrchr(self->path, '/');
    size_t folder = slash && name[0] != '/' ? (size_t)(slash - self->path) + 1 : 0;
    char *path = reader_take(self, folder + strlen(name), 1);
    sprintf(path, "%.*s%s", (int)folder, self->path, name);
    return read_whole(self, path, path);
}

source source_read_named(const reader *self, const char *name) {
    char *tidy = memcpy(reader_take(self, strlen(name), 1), name, strlen(name) + 1);
    for (char *at = tidy; (at = strchr(at, '\\'));) *at = '/';
    for (size_t end = strlen(tidy); end && strchr(" \t", tidy[end - 1]);) tidy[--end] = '\0';
    source found = read_beside(self, tidy);
    const char *slash = strrchr(tidy, '/');
    if (!found.bytes && slash) found = read_beside(self, slash + 1);
    free(tidy);
    return found;
}

typedef struct {
    struct aiFile file; ///< First, so that its address is this one's.
    source from;
    size_t position;
} stream;

static size_t stream_read(struct aiFile *file, char *to, size_t size, size_t count) {
    stream *self = (stream *)file;
    count = size ? MIN(count, (self->from.size - self->position) / size) : 0;
    memcpy(to, self->from.bytes + self->position, size * count);
    self->position += size * count;
    return count;
}

static size_t stream_tell(struct aiFile *file) { return ((stream *)file)->position; }
static size_t stream_size(struct aiFile *file) { return ((stream *)file)->from.size; }

static enum aiReturn stream_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    stream *self = (stream *)file;
    offset += origin == aiOrigin_CUR ? self->position : origin == aiOrigin_END ? self->from.size : 0;
    if (offset > self->from.size) return aiReturn_FAILURE;
    self->position = offset;
    return aiReturn_SUCCESS;
}

/// Assimp is given the model's bare name, so the names that it asks for are relative to the model's folder.
static struct aiFile *shelf_open(struct aiFileIO *io, const char *name, const char *mode) {
    source_shelf *shelf = (source_shelf *)io;
    if (mode[0] != 'r') return NULL;
    while (strncmp(name, "./", 2) == 0) name += 2;
    source found = strcmp(name, basename(shelf->model.path)) == 0 ? shelf->model : shelf->last;
    if (!found.bytes || strcmp(name, basename(found.path)) != 0)
        found = shelf->last = source_read_named(shelf->owner, name);
    if (!found.size) {
        if (!shelf->missing) shelf->missing = strdup(name);
        return NULL;
    }
    stream *opened = reader_take(shelf->owner, 1, sizeof *opened);
    *opened = (stream){{.ReadProc = stream_read,
                        .TellProc = stream_tell,
                        .FileSizeProc = stream_size,
                        .SeekProc = stream_seek},
                       .from = found};
    return &opened->file;
}

static void shelf_close(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    free(file);
}

void source_shelf_init(source_shelf *shelf, const reader *owner, source model) {
    *shelf = (source_shelf){{shelf_open, shelf_close, NULL}, owner, .model = model};
}
