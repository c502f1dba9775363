#include "reports/io/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool text_list_same(const text_list *a, const text_list *b) {
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (strcmp(a->items[i], b->items[i]) != 0) return false;
    return a->count == b->count;
}

bool text_list_has(const text_list *list, const char *text) {
    list_each (item, list)
        if (strcmp(*item, text) == 0) return true;
    return false;
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void text_list_sort(text_list *list) {
    if (list->count) qsort(list->items, list->count, sizeof *list->items, compare_texts);
}

const char *text_join(pool *memory, const text_list *list, const char *separator) {
    size_t size = 1;
    list_each (item, list) size += strlen(*item) + strlen(separator);
    char *joined = pool_take(memory, size), *end = joined;
    for (size_t i = 0; i < list->count; i++) end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
    return joined;
}

text_list text_split(pool *memory, const char *text, char separator) {
    text_list parts = {0};
    for (char *rest = pool_copy(memory, text); rest;)
        list_add(memory, &parts, strsep(&rest, (char[]){separator, 0}));
    return parts;
}

const char *text_some_of(pool *memory, const text_list *list, size_t most) {
    if (list->count <= most) return text_join(memory, list, ", ");
    text_list first = {.items = list->items, .count = most};
    return pool_format(memory, "%s and %zu more", text_join(memory, &first, ", "), list->count - most);
}

const char *text_count(pool *memory, size_t count, const char *noun) {
    return pool_format(memory, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *text_for_shell(pool *memory, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (*word && !word[strspn(word, plain)]) return word;
    text_list pieces = text_split(memory, word, '\'');
    return pool_format(memory, "'%s'", text_join(memory, &pieces, "'\\''"));
}

/// Bytes in the character that starts here, or 0 if it is overlong, a surrogate, too high or cut short.
static size_t character_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) return 1;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4) return 0;
    unsigned lowest = bytes[0] == 0xE0 ? 0xA0 : bytes[0] == 0xF0 ? 0x90 : 0x80;
    unsigned highest = bytes[0] == 0xED ? 0x9F : bytes[0] == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < lowest || bytes[1] > highest) return 0;
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xC0) != 0x80) return 0;
    return length;
}

const char *text_as_utf8(pool *memory, const char *text) {
    static const char replacement[] = "\xEF\xBF\xBD";
    const char *rest = text;
    while (*rest && character_length(rest)) rest += character_length(rest);
    if (!*rest) return text;

    char *valid = pool_take(memory, strlen(text) * strlen(replacement) + 1), *end = valid;
    while (*text) {
        size_t length = character_length(text);
        end = length ? mempcpy(end, text, length) : stpcpy(end, replacement);
        text += length ? length : 1;
    }
    return valid;
}

bool text_ends_with(const char *text, const char *ending) {
    size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && strcmp(text + length - ending_length, ending) == 0;
}

bool text_same(const char *a, const char *b) { return strcmp(a ? a : "", b ? b : "") == 0; }

char *text_percent_escaped(pool *memory, const char *text, const char *unwanted) {
    char *escaped = pool_take(memory, strlen(text) * strlen("%XX") + 1), *end = escaped;
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        end +=
            sprintf(end, iscntrl(*byte) || *byte == '%' || strchr(unwanted, *byte) ? "%%%02X" : "%c", *byte);
    return escaped;
}
