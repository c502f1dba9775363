/// Trace events, for Perfetto: a process for each result, with its frames as slices and their phases within
/// them.
///
/// Slices of one track must nest, so times are whole microseconds, which no reader rounds, and a frame starts
/// when its step is due or when the frame before it ends, whichever is later.
#include <math.h>

#include "reports/timing/formats/bench_formats.h"
#include "reports/timing/formats/thinning.h"

enum { MOST_FRAMES = 100000 };
static const double US_PER_MS = 1e3, US_PER_S = 1e6;

typedef struct {
    const bench_page *page;
    const bench_result *result;
    size_t process; ///< From 1.
    size_t threads; ///< So far, in the whole trace: viewers expect no two processes to share a thread's id.
    size_t events;
    double *start_us; ///< Of each of the result's frames, and then the end of the last.
} trace;

static void print_text(const trace *self, const char *text) {
    pool scratch = {0};
    fputs(bench_json_string(&scratch, text), self->page->stream);
    pool_free(&scratch);
}

/// On the newest thread. The caller adds its own fields, and the closing brace.
static void open_event(trace *self, char type, const char *name, double time_us) {
    fprintf(self->page->stream,
            "%s\n{\"ph\":\"%c\",\"pid\":%zu,\"tid\":%zu,\"ts\":%.0f,\"name\":", self->events++ ? "," : "",
            type, self->process, self->threads, time_us);
    print_text(self, name);
}

static void print_name(trace *self, const char *kind, const char *name) {
    open_event(self, 'M', kind, 0);
    fputs(",\"args\":{\"name\":", self->page->stream);
    print_text(self, name);
    fputs("}}", self->page->stream);
}

static void start_thread(trace *self, const char *name) {
    self->threads++;
    print_name(self, "thread_name", name);
}

static void print_slice(trace *self, const char *name, double from_us, double to_us) {
    open_event(self, 'X', name, from_us);
    fprintf(self->page->stream, ",\"dur\":%.0f}", to_us - from_us);
}

static double length_us(const bench_curve *curve, size_t frame) {
    return round(curve->min_ms[frame] * US_PER_MS);
}

static void place_frames(trace *self) {
    const bench_curve *curve = &self->result->curve;
    self->start_us = pool_take(self->page->memory, (curve->frames + 1) * sizeof *self->start_us);
    for (size_t frame = 0; frame < curve->frames; frame++)
        self->start_us[frame + 1] =
            fmax(round(curve->time_s[frame] * US_PER_S), self->start_us[frame] + length_us(curve, frame));
}

/// A log has each phase's total and not when it ran, so they are laid end to end.
static void print_frame(trace *self, size_t frame) {
    const bench_curve *curve = &self->result->curve;
    double start = self->start_us[frame], end = start + length_us(curve, frame);
    open_event(self, 'C', "frame time", start);
    fprintf(self->page->stream, ",\"args\":{\"ms\":%.4f}}", curve->min_ms[frame]);
    open_event(self, 'X', "frame", start);
    fprintf(self->page->stream, ",\"dur\":%.0f,\"args\":{\"frame\":%zu}}", end - start, frame + 1);
    list_each (phase, &curve->phases) {
        double phase_end = fmin(start + round(phase->ms[frame] * US_PER_MS), end);
        if (phase_end > start) print_slice(self, phase->name, start, phase_end);
        start = phase_end;
    }
}

static void print_span(trace *self, const bench_span *span) {
    size_t first = span->first_frame;
    size_t end = first + span->counts.frames;
    if (end == first || end > self->result->curve.frames) return;
    start_thread(self, pool_format(self->page->memory, "measure %s", span->name));
    print_slice(self, span->name, self->start_us[first], self->start_us[end]);
}

static void print_result(trace *self, size_t limit) {
    pool *memory = self->page->memory;
    thinned_curve thinned = thinning_apply(memory, &self->result->curve, limit);
    place_frames(self);
    start_thread(self, thinned.stride > 1
                           ? pool_format(memory, "frames (the slowest of every %zu)", thinned.stride)
                           : "frames");
    print_name(self, "process_name", bench_result_name(memory, self->result));
    list_each (frame, &thinned.frames) print_frame(self, *frame);

    if (thinned.markers.count) start_thread(self, "events");
    list_each (marker, &thinned.markers) {
        open_event(self, 'i', marker->events, self->start_us[marker->frame - 1]);
        fputs(",\"s\":\"t\"}", self->page->stream);
    }
    list_each (span, &self->result->spans) print_span(self, span);
}

void bench_print_trace(const bench_page *page) {
    // Threads are numbered after the processes, since one with its process's id counts as the main thread.
    trace self = {.page = page, .threads = page->record->results.count};
    bench_record without_baseline = *page->record;
    without_baseline.baseline = NULL;
    size_t limit = thinning_limit(&without_baseline, MOST_FRAMES);
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", page->stream);
    list_each (result, &page->record->results) {
        self.result = result;
        self.process++;
        if (result->curve.frames) print_result(&self, limit);
    }
    fputs("\n]}\n", page->stream);
}
