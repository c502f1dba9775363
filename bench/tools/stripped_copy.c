#include "bench/tools/stripped_copy.h"

#include <link.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "bench/process/machine.h"
#include "render-headless/files/whole_file.h"
#include "reports/io/files.h"

/// An ELF file runs from its segments alone. The linker puts all else after them, with the table of sections.
/// The kernel has loaded this one, so its headers are sound.
static void cut_after_segments(file_content *binary) {
    ElfW(Ehdr) *header = (ElfW(Ehdr) *)binary->bytes;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(binary->bytes + header->e_phoff);
    binary->size = header->e_phoff + header->e_phnum * sizeof *segments;
    for (size_t i = 0; i < header->e_phnum; i++)
        binary->size = MAX(binary->size, segments[i].p_offset + segments[i].p_filesz);
    header->e_shoff = header->e_shnum = header->e_shstrndx = 0;
}

bool stripped_copy_write(pool *memory, const char *path, rbl_error *error) {
    file_content binary;
    whole_file copy;
    if (!file_read(memory, OWN_BINARY, &binary, error) || !whole_file_open(&copy, path, error)) return false;
    cut_after_segments(&binary);
    fwrite(binary.bytes, 1, binary.size, copy.stream);
    // Whoever may read it may run it. Not every file system has the bits, so this may fail.
    struct stat status;
    if (fstat(fileno(copy.stream), &status) == 0)
        fchmod(fileno(copy.stream), status.st_mode | (status.st_mode & (S_IRUSR | S_IRGRP | S_IROTH)) >> 2);
    return whole_file_commit(&copy, error);
}
