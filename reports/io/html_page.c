#include "reports/io/html_page.h"

#include <stdlib.h>
#include <string.h>

extern const char embedded_reports_web_page_html[], embedded_reports_web_base_css[],
    embedded_reports_web_elements_js[];

void html_advance(html_page *page) {
    const char *slot = strstr(page->rest, "{{");
    size_t length = slot ? (size_t)(slot - page->rest) : strlen(page->rest);
    fwrite(page->rest, 1, length, page->stream);
    page->rest = slot ? strstr(slot, "}}") + strlen("}}") : "";
}

static void print_texts(const html_page *page, const char *const *texts) {
    for (; *texts; texts++) fputs(*texts, page->stream);
}

void html_fill(html_page *page, const char *const *texts) {
    html_advance(page);
    print_texts(page, texts);
}

html_page html_begin(FILE *stream, const char *body, const char *const *styles, bool is_served) {
    html_page frame = {stream, .rest = embedded_reports_web_page_html};
    html_fill(&frame, (const char *[]){is_served ? "'self'" : "'none'", NULL});
    html_fill(&frame, (const char *[]){embedded_reports_web_base_css, NULL});
    print_texts(&frame, styles);
    html_advance(&frame);
    return (html_page){stream, body, frame.rest};
}

void html_end(html_page *page, const char *const *scripts) {
    html_fill(page, (const char *[]){embedded_reports_web_elements_js, NULL});
    print_texts(page, scripts);
    print_texts(page, (const char *[]){page->rest, page->ending, NULL});
}

void html_fill_json(html_page *page, const json_format *format, const void *record) {
    html_advance(page);
    char *json = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&json, &size);
    if (!stream) return;
    json_print(stream, format, record);
    fclose(stream);
    html_print_json(page->stream, json);
    free(json);
}

/// In JSON a '<' can only be within a string, where it has an escape.
void html_print_json(FILE *stream, const char *json) {
    for (; *json; json++) {
        if (*json == '<')
            fputs("\\u003c", stream);
        else
            putc_unlocked(*json, stream);
    }
}
