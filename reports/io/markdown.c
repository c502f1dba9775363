#include "reports/io/markdown.h"

#include <ctype.h>
#include <string.h>

#include "reports/suite/findings.h"

enum { MOST_LISTED = 10, LONGEST_TEXT = 300 };

static bool is_word(char byte) { return isalnum((unsigned char)byte); }

/// Whether GitHub might make a mention, an issue link, an emoji or a web link of what starts here. It looks
/// for those after it has undone escapes, so only an invisible character stops it.
static bool starts_link(const char *text, char before) {
    if (*text == '@' || *text == '#') return is_word(text[1]);
    if (*text == ':') return isalpha((unsigned char)text[1]) || text[1] == '/' || text[1] == '+';
    return tolower((unsigned char)before) == 'w' && tolower((unsigned char)*text) == 'w' && text[1] == '.';
}

/// Returns the bytes written.
static int print_character(FILE *stream, const char *text, char before) {
    static const char word_joiner[] = "&#8288;";
    switch (*text) {
    case '&': return fprintf(stream, "&amp;");
    case '<': return fprintf(stream, "&lt;");
    case '>': return fprintf(stream, "&gt;");
    case '\t':
    case '\n': return fprintf(stream, " ");
    case '_': return fprintf(stream, is_word(before) && is_word(text[1]) ? "_" : "\\_");
    default:
        return fprintf(stream, "%s%c%s", strchr("\\`*[]|~$", *text) ? "\\" : "", *text,
                       starts_link(text, before) ? word_joiner : "");
    }
}

void markdown_print_text(pool *memory, FILE *stream, const char *text) {
    text = findings_printable(memory, text);
    int length = 0;
    for (char before = ' '; *text; before = *text++) {
        if (length >= LONGEST_TEXT && (*text & 0xC0) != 0x80) break;
        length += print_character(stream, text, before);
    }
    if (*text) fputs("…", stream);
}

void markdown_print_list(pool *memory, FILE *stream, const char *title, const text_list *items) {
    if (items->count) fprintf(stream, "\n| %s |\n|---|\n", title);
    for (size_t i = 0; i < items->count && i < MOST_LISTED; i++) {
        fputs("| ", stream);
        markdown_print_text(memory, stream, items->items[i]);
        fputs(" |\n", stream);
    }
    if (items->count > MOST_LISTED) fprintf(stream, "| and %zu more |\n", items->count - MOST_LISTED);
}
