/// The review page, from web/review/.
#include "reports/io/html_page.h"
#include "reports/suite/suite_formats.h"

extern const char embedded_reports_web_review_review_html[], embedded_reports_web_review_review_css[],
    embedded_reports_web_review_suite_js[], embedded_reports_web_review_viewport_js[],
    embedded_reports_web_review_viewer_js[], embedded_reports_web_review_panels_js[],
    embedded_reports_web_review_review_js[];

static const char *const styles[] = {embedded_reports_web_review_review_css, NULL};
static const char *const scripts[] = {
    embedded_reports_web_review_suite_js,  embedded_reports_web_review_viewport_js,
    embedded_reports_web_review_viewer_js, embedded_reports_web_review_panels_js,
    embedded_reports_web_review_review_js, NULL,
};

void suite_print_html(const suite_page *page) {
    html_page html = html_begin(page->stream, embedded_reports_web_review_review_html, styles, false);
    html_fill(&html, (const char *[]){page->subject == SUBJECT_REVIEW ? "review" : "test", NULL});
    html_fill_json(&html, &suite_format, page->suite);
    html_end(&html, scripts);
}
