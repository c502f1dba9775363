#include "reports/suite/suite_pages.h"

#include "render-headless/files/whole_file.h"
#include "reports/io/files.h"
#include "reports/suite/suite_formats.h"

static bool write_page(const char *folder, const char *name, void (*print)(const suite_page *),
                       suite_page page, rbl_error *error) {
    pool memory = {0};
    whole_file file;
    bool ok = whole_file_open(&file, path_join(&memory, folder, name), error);
    if (ok) print(&(suite_page){&memory, file.stream, page.suite, page.subject});
    pool_free(&memory);
    return ok && whole_file_commit(&file, error);
}

static bool write_for_people(const char *folder, suite_page page, rbl_error *error) {
    return write_page(folder, "index.html", suite_print_html, page, error) &&
           write_page(folder, "summary.md", suite_print_markdown, page, error);
}

bool suite_pages_write(const char *folder, const suite_record *suite, rbl_error *error) {
    suite_page page = {.suite = suite, .subject = SUBJECT_TEST};
    return write_for_people(folder, page, error) &&
           write_page(folder, "junit.xml", suite_print_junit, page, error);
}

bool suite_pages_write_review(const char *folder, const suite_record *changes, rbl_error *error) {
    return write_for_people(folder, (suite_page){.suite = changes, .subject = SUBJECT_REVIEW}, error);
}
