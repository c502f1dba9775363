#include "cli/output/terminal.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 80, NARROWEST_PAGE = 60 };

static const char *const style_codes[] = {
    [STYLE_STRONG] = "1", [STYLE_FAINT] = "2",   [STYLE_GOOD] = "1;32",
    [STYLE_BAD] = "1;31", [STYLE_NOTICE] = "33",
};

int terminal_width(FILE *stream) {
    const char *kind = getenv("TERM");
    if (!isatty(fileno(stream)) || (kind && strcmp(kind, "dumb") == 0)) return 0;
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

int terminal_page_width(FILE *stream) {
    int width = terminal_width(stream) - 1;
    return width < NARROWEST_PAGE || width > PAGE_WIDTH ? PAGE_WIDTH : width;
}

void terminal_print(FILE *stream, text_style style, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) return;

    bool coloured = style != STYLE_PLAIN && terminal_width(stream) && !text_is_set(getenv("NO_COLOR"));
    if (coloured) fprintf(stream, "\033[%sm", style_codes[style]);
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (iscntrl(*byte) && *byte != '\n' && *byte != '\t')
            fprintf(stream, "\\x%02x", *byte);
        else
            fputc(*byte, stream);
    }
    if (coloured) fputs("\033[0m", stream);
    free(text);
}

int terminal_columns(const char *text) {
    int columns = 0;
    for (; *text; text++) columns += (*text & 0xC0) != 0x80;
    return columns;
}

static const char *skip_characters(const char *text, int count) {
    for (; *text && (count > 0 || (*text & 0xC0) == 0x80); text++) count -= (*text & 0xC0) != 0x80;
    return text;
}

const char *terminal_shorten(pool *memory, const char *text, int columns) {
    int length = terminal_columns(text), head = columns / 2;
    if (length <= columns) return text;
    return pool_format(memory, "%.*s…%s", (int)(skip_characters(text, head) - text), text,
                       skip_characters(text, length - (columns - head - 1)));
}

text_list terminal_wrap(pool *memory, FILE *stream, int indent, const char *text) {
    text_list lines = {0};
    int width = terminal_page_width(stream);
    while (*text) {
        size_t length = strcspn(text, " \n");
        while (text[length] == ' ') {
            size_t longer = length + 1 + strcspn(text + length + 1, " \n");
            if ((int)longer > width - indent) break;
            length = longer;
        }
        list_add(memory, &lines, pool_format(memory, "%.*s", (int)length, text));
        text += length + (text[length] != '\0');
    }
    return lines;
}

void terminal_print_wrapped(FILE *stream, text_style style, int indent, const char *text) {
    pool scratch = {0};
    text_list lines = terminal_wrap(&scratch, stream, indent, text);
    list_each (line, &lines) {
        if (line != lines.items) fprintf(stream, "\n%*s", indent, "");
        terminal_print(stream, style, "%s", *line);
    }
    fputc('\n', stream);
    pool_free(&scratch);
}

void terminal_print_labelled(text_style style, const char *label, const char *text) {
    terminal_print(stdout, style, "%s", label);
    fputs(": ", stdout);
    terminal_print_wrapped(stdout, STYLE_PLAIN, (int)(strlen(label) + strlen(": ")), text);
}
