#include "reports/timing/frame_figures.h"

#include <math.h>
#include <string.h>

const double *find_column(const timing_log *log, const char *name) {
    list_each (column, &log->columns)
        if (strcmp(column->name, name) == 0) return column->values;
    return NULL;
}

/// A frame is where its middle is, since a log's times are rounded.
frame_range frames_of(const bench_curve *curve, const bench_span *span, size_t frames) {
    if (!text_is_set(span->name)) return (frame_range){0, frames};
    frame_range range = {0};
    for (size_t i = 0; i < frames && i < curve->frames; i++) {
        double middle_s = ((i ? curve->time_s[i - 1] : 0) + curve->time_s[i]) / 2;
        range.first += middle_s < span->from_s;
        range.end += middle_s < fmax(span->from_s, span->to_s);
    }
    return range;
}

bench_figures figures_of(frame_times times, frame_range range, double budget_ms) {
    pool scratch = {0};
    size_t count = range.end - range.first;
    double *sorted = memcpy(pool_numbers(&scratch, count), times.ms + range.first, count * sizeof(double));
    bench_figures figures = {.frame_ms = distribution_of(sorted, count)};
    for (size_t i = range.first; i < range.end; i++) {
        sorted[i - range.first] = net_ms_at(times, i);
        figures.cpu_ms += value_at(times.cpu_ms, i) / (double)count;
        figures.frames_over_budget += net_ms_at(times, i) > budget_ms;
        figures.break_work_ms += value_at(times.break_ms, i);
        figures.worst_break_frame_ms = fmax(figures.worst_break_frame_ms, value_at(times.break_ms, i));
    }
    distribution gross = figures.frame_ms, net = figures.net_ms = distribution_of(sorted, count);
    figures.waited_ms = (distribution){gross.mean - net.mean, gross.p50 - net.p50, gross.p95 - net.p95,
                                       gross.p99 - net.p99, gross.max - net.max};
    pool_free(&scratch);
    return figures;
}

/// Above 0 in the frames in which the break queue worked. It takes a moment even to find the queue empty.
static const double *break_activity(const timing_log *log) {
    const double *work = find_column(log, "break_work");
    return work ? work : find_column(log, "break_ms");
}

bench_counts counts_of(const timing_log *log, frame_range range) {
    const double *work = find_column(log, "work"), *breaking = break_activity(log);
    const double *debris = find_column(log, "debris"), *particles = find_column(log, "particles");
    bench_counts counts = {.frames = (uint32_t)(range.end - range.first)};
    double all_work = 0, peak_debris = 0, peak_particles = 0;
    for (size_t i = range.first; i < range.end; i++) {
        all_work += value_at(work, i);
        counts.break_frames += value_at(breaking, i) > 0;
        peak_debris = fmax(peak_debris, value_at(debris, i));
        peak_particles = fmax(peak_particles, value_at(particles, i));
    }
    counts.work = (uint64_t)fmin(all_work, 0x1p53);
    counts.peak_debris = (uint32_t)fmin(peak_debris, UINT32_MAX);
    counts.peak_particles = (uint32_t)fmin(peak_particles, UINT32_MAX);
    return counts;
}

frame_times times_of(pool *memory, const timing_log *log) {
    const double *sim_ms = find_column(log, "sim_ms"), *render_ms = find_column(log, "render_ms");
    const double *queue_ms = find_column(log, "break_ms"), *breaking = break_activity(log);
    const double *waited_us = find_column(log, "waited_us");
    double *waited_ms = pool_numbers(memory, log->frames);
    double *ms = pool_numbers(memory, log->frames), *break_ms = pool_numbers(memory, log->frames);
    for (size_t i = 0; i < log->frames; i++) {
        ms[i] = value_at(sim_ms, i) + value_at(render_ms, i);
        waited_ms[i] = value_at(waited_us, i) / 1e3;
        if (value_at(breaking, i) > 0) break_ms[i] = value_at(queue_ms, i);
    }
    return (frame_times){ms, find_column(log, "sim_cpu_ms"), break_ms, waited_ms};
}
