/// A benchmark's page, from web/bench/. It holds bench.json, and each result's curve as JSON of its own,
/// which the page parses only when it shows that result. web/bench/curve.js has their fields.
#include <math.h>
#include <string.h>

#include "reports/io/html_page.h"
#include "reports/timing/formats/bench_formats.h"
#include "reports/timing/formats/thinning.h"

#define WEB(file) embedded_reports_web_bench_##file

extern const char WEB(bench_html)[], WEB(bench_css)[], WEB(record_js)[], WEB(curve_js)[], WEB(time_plot_js)[],
    WEB(lanes_js)[], WEB(gestures_js)[], WEB(timeline_js)[], WEB(charts_js)[], WEB(tables_js)[],
    WEB(verdicts_js)[], WEB(panels_js)[], WEB(gallery_js)[], WEB(bench_js)[];

static const char *const styles[] = {embedded_reports_web_figures_figures_css, WEB(bench_css), NULL};
static const char *const scripts[] = {embedded_reports_web_figures_parts_js,
                                      embedded_reports_web_figures_plot_js,
                                      WEB(record_js),
                                      WEB(curve_js),
                                      WEB(time_plot_js),
                                      WEB(lanes_js),
                                      WEB(gestures_js),
                                      WEB(timeline_js),
                                      WEB(charts_js),
                                      WEB(tables_js),
                                      WEB(verdicts_js),
                                      WEB(panels_js),
                                      WEB(gallery_js),
                                      WEB(bench_js),
                                      NULL};

enum { MOST_FRAMES = 600000 };

/// As in curve.js. Times are whole ticks, which are as fine as a log's four decimals and shorter to write.
enum { TICKS_PER_UNIT = 10000, STEPS_PER_NINE = 40, BINS_PER_OCTAVE = 16 };

static long long as_ticks(double value) { return llround(value * TICKS_PER_UNIT); }

static void print_text(const bench_page *page, const char *text) {
    html_print_json(page->stream, bench_json_string(page->memory, text));
}

static void print_item(const bench_page *page, size_t index, long long value) {
    fprintf(page->stream, index ? ",%lld" : "%lld", value);
}

static void print_series(const bench_page *page, const thinned_curve *kept, const double *values) {
    fputc('[', page->stream);
    for (size_t i = 0; i < kept->frames.count; i++)
        print_item(page, i, as_ticks(values[kept->frames.items[i]]));
    fputc(']', page->stream);
}

/// Frame numbers and times, each as the step from the one before.
static void print_steps(const bench_page *page, const thinned_curve *kept, const double *time_s) {
    const size_t *frames = kept->frames.items;
    fputs("\"time_steps\":[", page->stream);
    for (size_t i = 0; i < kept->frames.count; i++)
        print_item(page, i, as_ticks(time_s[frames[i]]) - (i ? as_ticks(time_s[frames[i - 1]]) : 0));
    fputs("],\"frame_steps\":[", page->stream);
    for (size_t i = 0; kept->stride > 1 && i < kept->frames.count; i++)
        print_item(page, i, (long long)(i ? frames[i] - frames[i - 1] : frames[i] + 1));
    fputc(']', page->stream);
}

static void print_phases(const bench_page *page, const thinned_curve *kept, const bench_curve *curve) {
    size_t printed = 0;
    fputs(",\"phases\":[", page->stream);
    list_each (phase, &curve->phases) {
        size_t idle = 0;
        while (idle < curve->frames && phase->ms[idle] == 0) idle++;
        if (idle == curve->frames) continue;
        fputs(printed++ ? ",[" : "[", page->stream);
        print_text(page, phase->name);
        fputc(',', page->stream);
        print_series(page, kept, phase->ms);
        fputc(']', page->stream);
    }
    fputc(']', page->stream);
}

/// Each with its time, since its frame may not be among those kept.
static void print_markers(const bench_page *page, const thinned_curve *kept, const bench_curve *curve) {
    fputs(",\"markers\":[", page->stream);
    list_each (marker, &kept->markers) {
        fprintf(page->stream, "%s[%u,%lld,", marker == kept->markers.items ? "" : ",", marker->frame,
                as_ticks(curve->time_s[marker->frame - 1]));
        print_text(page, marker->events);
        fputc(']', page->stream);
    }
    fputc(']', page->stream);
}

static int bin_of(double ms) { return (int)(BINS_PER_OCTAVE * log2(fmax(ms * TICKS_PER_UNIT, 1))); }

/// The distribution of all of a span's frames, which those that are kept would not give.
static void print_spread(const bench_page *page, const bench_curve *curve, size_t first, size_t count) {
    if (first + count > curve->frames) count = curve->frames - first;
    pool scratch = {0};
    double *sorted = pool_take(&scratch, count * sizeof *sorted);
    memcpy(sorted, curve->min_ms + first, count * sizeof *sorted);
    distribution_of(sorted, count);

    fputs("{\"percentiles\":[", page->stream);
    size_t steps = count ? (size_t)ceil(STEPS_PER_NINE * log10((double)count)) + 1 : 0;
    for (size_t i = 0; i < steps; i++) {
        double share = i + 1 == steps ? 1 : 1 - exp10(-(double)i / STEPS_PER_NINE);
        print_item(page, i, as_ticks(percentile_of(sorted, count, share)));
    }
    fputs("],\"bins\":[", page->stream);
    for (size_t from = 0, to = 0; from < count; from = to) {
        int bin = bin_of(sorted[from]);
        while (to < count && bin_of(sorted[to]) == bin) to++;
        fprintf(page->stream, "%s[%d,%zu]", from ? "," : "", bin, to - from);
    }
    fputs("]}", page->stream);
    pool_free(&scratch);
}

static void print_curve(const bench_page *page, const char *id, const bench_result *result, size_t limit) {
    const bench_curve *curve = &result->curve;
    if (!curve->frames) return;
    pool scratch = {0};
    thinned_curve kept = thinning_apply(&scratch, curve, limit);
    fprintf(page->stream, "<script id=\"%s\" type=\"application/json\">{\"stride\":%zu,", id, kept.stride);
    print_steps(page, &kept, curve->time_s);
    fputs(",\"least\":", page->stream);
    print_series(page, &kept, curve->min_ms);
    if (result->whole.runs.count > 1) {
        fputs(",\"most\":", page->stream);
        print_series(page, &kept, curve->max_ms);
    }
    print_phases(page, &kept, curve);
    print_markers(page, &kept, curve);

    fputs(",\"spreads\":[", page->stream);
    print_spread(page, curve, 0, curve->frames);
    list_each (span, &result->spans) {
        fputc(',', page->stream);
        print_spread(page, curve, span->first_frame, span->counts.frames);
    }
    fputs("]}</script>\n", page->stream);
    pool_free(&scratch);
}

static void print_curves(const bench_page *page) {
    const bench_record *record = page->record;
    size_t limit = thinning_limit(record, MOST_FRAMES);
    for (size_t i = 0; i < record->results.count; i++) {
        const bench_result *result = &record->results.items[i];
        print_curve(page, pool_format(page->memory, "curve-%zu", i), result, limit);
        const bench_result *old = record->baseline ? bench_find_result(record->baseline, result) : NULL;
        if (old) print_curve(page, pool_format(page->memory, "old-curve-%zu", i), old, limit);
    }
}

void bench_print_html(const bench_page *page) {
    html_page html = html_begin(page->stream, WEB(bench_html), styles, false);
    html_fill(&html, (const char *[]){headline_tone_names[page->record->verdict.tone], NULL});
    html_fill_json(&html, &bench_format, page->record);
    html_advance(&html);
    print_curves(page);
    html_end(&html, scripts);
}
