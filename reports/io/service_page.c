#include "reports/io/service_page.h"

#include "reports/io/html_page.h"

#define WEB(file) embedded_reports_web_service_##file

extern const char WEB(service_html)[], WEB(service_css)[], WEB(api_js)[], WEB(live_js)[], WEB(jobs_js)[],
    WEB(job_js)[], WEB(trend_chart_js)[], WEB(trends_js)[], WEB(service_js)[];

static const char *const styles[] = {embedded_reports_web_figures_figures_css, WEB(service_css), NULL};
static const char *const scripts[] = {embedded_reports_web_figures_parts_js,
                                      embedded_reports_web_figures_plot_js,
                                      WEB(api_js),
                                      WEB(live_js),
                                      WEB(jobs_js),
                                      WEB(job_js),
                                      WEB(trend_chart_js),
                                      WEB(trends_js),
                                      WEB(service_js),
                                      NULL};

void service_print_page(FILE *stream) {
    html_page html = html_begin(stream, WEB(service_html), styles, true);
    html_end(&html, scripts);
}
