/// The formats that suite_pages.h writes, one file each.
#pragma once

#include <stdio.h>

#include "reports/suite/suite.h"

/// Whether the record is of a test run, or of the changes between two trees of baselines.
typedef enum { SUBJECT_TEST, SUBJECT_REVIEW } page_subject;

typedef struct {
    pool *memory;
    FILE *stream;
    const suite_record *suite;
    page_subject subject;
} suite_page;

void suite_print_html(const suite_page *page);

/// Short enough for a comment on GitHub, which takes 65536 characters.
void suite_print_markdown(const suite_page *page);

void suite_print_junit(const suite_page *page);
