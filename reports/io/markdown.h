/// Users' text in GitHub's Markdown, where it must stay text.
#pragma once

#include <stdio.h>

#include "reports/io/text.h"

/// On one line, and cut short between characters at about 300 bytes. It must not start a line, where more
/// would need escaping.
void markdown_print_text(pool *memory, FILE *stream, const char *text);

/// The first ten items, as a table of one column, in which no text can start a block as it could in a list.
void markdown_print_list(pool *memory, FILE *stream, const char *title, const text_list *items);
