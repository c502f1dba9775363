/// Lists of text, and small pieces of wording that reports share. Results live in the pool.
#pragma once

#include <stdbool.h>

#include "reports/io/pool.h"

typedef LIST(const char *) text_list;

bool text_list_has(const text_list *list, const char *text);

/// Whether both hold the same texts in the same order.
bool text_list_same(const text_list *a, const text_list *b);

/// By bytes, so that every machine gives the same order.
void text_list_sort(text_list *list);

const char *text_join(pool *memory, const text_list *list, const char *separator);

/// The parts of `text` between separators, empty ones included.
text_list text_split(pool *memory, const char *text, char separator);

/// "a, b, c", or past `most` items "a, b, c and 5 more".
const char *text_some_of(pool *memory, const text_list *list, size_t most);

/// "1 part", "3 parts".
const char *text_count(pool *memory, size_t count, const char *noun);

/// `word` as a POSIX shell would take it literally: in quotes, if it needs them.
const char *text_for_shell(pool *memory, const char *word);

/// `text` with U+FFFD in place of each byte that is not part of valid UTF-8.
const char *text_as_utf8(pool *memory, const char *text);

bool text_ends_with(const char *text, const char *ending);

/// NULL and "" are the same.
bool text_same(const char *a, const char *b);

/// `text` with %XX in place of each control character, each "%" and each byte that is in `unwanted`.
char *text_percent_escaped(pool *memory, const char *text, const char *unwanted);

/// Whether there is any text. Records use NULL and "" alike for none.
static inline bool text_is_set(const char *text) { return text && *text; }
