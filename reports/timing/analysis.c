#include "reports/timing/analysis.h"

#include <math.h>
#include <string.h>

#include "reports/io/files.h"
#include "reports/statistics/bench_headline.h"
#include "reports/timing/budgets.h"
#include "reports/timing/frame_figures.h"
#include "reports/timing/preset_rivalry.h"
#include "reports/timing/worst_frames.h"

static const char *copy_text(pool *memory, const char *text) { return pool_copy(memory, text ? text : ""); }

static text_list copy_texts(pool *memory, const text_list *texts) {
    text_list copy = {0};
    list_each (text, texts) list_add(memory, &copy, copy_text(memory, *text));
    return copy;
}

/// A phase's name becomes a key in bench.json.
static bool is_phase(const char *column) {
    return text_ends_with(column, "_ms") &&
           !column[strspn(column, "abcdefghijklmnopqrstuvwxyz0123456789_")] &&
           !text_list_has(&(text_list){(const char *[]){"sim_ms", "sim_cpu_ms", "script_ms"}, 3, 0}, column);
}

static bench_curve start_curve(pool *memory, const timing_log *log, frame_times times) {
    size_t frames = log->frames;
    bench_curve curve = {.frames = frames,
                         .time_s = pool_numbers(memory, frames),
                         .min_ms = pool_numbers(memory, frames),
                         .max_ms = pool_numbers(memory, frames),
                         .cpu_ms = pool_numbers(memory, frames),
                         .break_ms = pool_numbers(memory, frames)};
    const double *time_s = find_column(log, "time_s");
    for (size_t i = 0; i < frames; i++) {
        curve.time_s[i] = time_s ? time_s[i] : (i ? curve.time_s[i - 1] : 0) + times.ms[i] / 1e3;
        curve.min_ms[i] = INFINITY;
        if (log->events && text_is_set(log->events[i]))
            list_add(memory, &curve.markers,
                     (bench_marker){(uint32_t)i + 1, pool_copy(memory, log->events[i])});
    }
    list_each (column, &log->columns) {
        if (!is_phase(column->name)) continue;
        const char *name =
            pool_format(memory, "%.*s", (int)(strlen(column->name) - strlen("_ms")), column->name);
        list_add(memory, &curve.phases, (bench_phase){name, pool_numbers(memory, frames)});
    }
    // Drawing alone does not add up to the frame.
    if (curve.phases.count == 1 && text_same(curve.phases.items->name, "render")) curve.phases.count = 0;
    return curve;
}

/// A log does not say in which phase a frame waited, so each keeps this share of its time.
static double net_share(frame_times times, size_t frame) {
    return times.ms[frame] > 0 ? net_ms_at(times, frame) / times.ms[frame] : 1;
}

static void add_to_curve(pool *scratch, bench_curve *curve, const timing_log *log, frame_times times) {
    size_t frames = log->frames < curve->frames ? log->frames : curve->frames;
    list_each (phase, &curve->phases) {
        const double *column = find_column(log, pool_format(scratch, "%s_ms", phase->name));
        for (size_t i = 0; i < frames; i++)
            if (net_ms_at(times, i) < curve->min_ms[i])
                phase->ms[i] = net_share(times, i) * value_at(column, i);
    }
    for (size_t i = 0; i < frames; i++) {
        curve->max_ms[i] = fmax(curve->max_ms[i], times.ms[i]);
        if (net_ms_at(times, i) >= curve->min_ms[i]) continue;
        curve->min_ms[i] = net_ms_at(times, i);
        curve->cpu_ms[i] = value_at(times.cpu_ms, i);
        curve->break_ms[i] = net_share(times, i) * times.break_ms[i];
    }
}

static void take_setting(pool *memory, bench_record *record, const run_notes *notes) {
    if (!text_is_set(record->setting.started) && text_is_set(notes->setting.started)) {
        bench_setting copy = notes->setting;
        const char **texts[] = {&copy.started, &copy.machine.cpu, &copy.machine.system, &copy.build.version,
                                &copy.build.compiler};
        for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) *texts[i] = copy_text(memory, *texts[i]);
        copy.params = copy_texts(memory, &copy.params);
        copy.sets = copy_texts(memory, &copy.sets);
        if (record->setting.budget_ms > 0) copy.budget_ms = record->setting.budget_ms;
        record->setting = copy;
    }
    if (!(record->setting.budget_ms > 0)) record->setting.budget_ms = DEFAULT_BUDGET_MS;
}

static bench_result start_result(pool *memory, const timing_log *log, frame_times times) {
    const run_notes *notes = &log->notes;
    bench_result result = {.scene = copy_text(memory, notes->scene),
                           .file = copy_text(memory, notes->file),
                           .preset = copy_text(memory, notes->preset),
                           .variant = copy_text(memory, notes->variant),
                           .captured = notes->captured,
                           .quality = notes->quality,
                           .position = notes->position,
                           .seed = notes->seed,
                           .source = notes->source,
                           .instruction_set = copy_text(memory, notes->instruction_set),
                           .hash = notes->hash,
                           .curve = start_curve(memory, log, times)};
    result.whole.to_s = log->frames ? result.curve.time_s[log->frames - 1] : 0;
    list_each (span, &notes->spans)
        list_add(
            memory, &result.spans,
            (bench_span){.name = copy_text(memory, span->name), .from_s = span->from_s, .to_s = span->to_s});
    list_each (limit, &notes->limits)
        list_add(memory, &result.limits,
                 (bench_limit){copy_text(memory, limit->span), limit->max_ms, limit->p99_ms, limit->work});
    list_each (name, &notes->screenshots) {
        const char *file =
            path_join(memory, path_folder(memory, log->path), pool_format(memory, "%s.png", *name));
        list_add(memory, &result.screenshots, (bench_shot){.name = pool_copy(memory, *name), .file = file});
    }
    return result;
}

static void fail_result(pool *memory, bench_result *result, const char *message) {
    if (result->status == RUN_PASSED) result->status = RUN_FAILED;
    if (!text_is_set(result->message))
        result->message = copy_text(memory, message);
    else if (message && !strstr(result->message, message))
        result->message = pool_format(memory, "%s; %s", result->message, message);
}

static void add_run(pool *memory, const bench_curve *curve, bench_span *span, const timing_log *log,
                    frame_times times, double budget_ms) {
    frame_range range = frames_of(curve, span, log->frames);
    if (!span->runs.count) span->counts = counts_of(log, range);
    list_add(memory, &span->runs, (bench_run){.figures = figures_of(times, range, budget_ms)});
}

static double longest(const double *ms, size_t frames) {
    double most = 0;
    for (size_t i = 0; i < frames; i++) most = fmax(most, ms[i]);
    return most;
}

/// Two captures are not the same frame for frame, so the one with the worst frame stands for all.
static void keep_worse_capture(pool *memory, pool *scratch, bench_result *result, const timing_log *log,
                               frame_times times) {
    if (longest(times.ms, log->frames) <= longest(result->curve.min_ms, result->curve.frames)) return;
    result->curve = start_curve(memory, log, times);
    add_to_curve(scratch, &result->curve, log, times);
    result->whole.to_s = result->curve.time_s[log->frames - 1];
    result->whole.counts = counts_of(log, (frame_range){0, log->frames});
}

static bench_record *baseline_of(pool *memory, bench_record *record, const run_notes *notes) {
    if (record->baseline) return record->baseline;
    record->baseline = pool_take(memory, sizeof *record->baseline);
    record->baseline->setting.budget_ms = record->setting.budget_ms;
    record->against.rules = notes->rules;
    record->against.rules.accept = copy_texts(memory, &notes->rules.accept);
    return record->baseline;
}

void analysis_add_log(pool *memory, bench_record *record, const timing_log *log) {
    const run_notes *notes = &log->notes;
    if (notes->is_baseline) record = baseline_of(memory, record, notes);
    take_setting(memory, record, notes);
    pool scratch = {0};
    frame_times times = times_of(&scratch, log);
    const bench_result like = {.scene = notes->scene, .preset = notes->preset, .variant = notes->variant};
    bench_result *result = bench_find_result(record, &like);
    bool joins_curve = !result || !result->captured;
    if (!result) {
        list_add(memory, &record->results, start_result(memory, log, times));
        result = &record->results.items[record->results.count - 1];
    }
    if (joins_curve)
        add_to_curve(&scratch, &result->curve, log, times);
    else
        keep_worse_capture(memory, &scratch, result, log, times);

    result->lacks_work |= log->frames && !find_column(log, "work");

    double budget_ms = record->setting.budget_ms;
    add_run(memory, &result->curve, &result->whole, log, times, budget_ms);
    list_each (span, &result->spans) add_run(memory, &result->curve, span, log, times, budget_ms);
    bench_run *run = &result->whole.runs.items[result->whole.runs.count - 1];
    *run = (bench_run){copy_text(memory, log->path), run->figures, notes->setup_ms, notes->peak_memory_mb,
                       notes->machine_speed};
    if (notes->status != RUN_PASSED) fail_result(memory, result, notes->message);
    if (notes->hash.state && result->hash.state && notes->hash.state != result->hash.state)
        fail_result(memory, result,
                    "its runs do not all end in the same state; `rubble verify` says where they part");
    pool_free(&scratch);
}

static void add_up_span(pool *memory, const bench_curve *curve, bench_span *span, double budget_ms) {
    pool scratch = {0};
    for (size_t figure = 0; figure < sizeof(bench_figures); figure += sizeof(double)) {
        estimate median = median_of(bench_sample(&scratch, span, figure));
        memcpy((char *)&span->figures + figure, &median.value, sizeof(double));
        memcpy((char *)&span->low + figure, &median.low, sizeof(double));
        memcpy((char *)&span->high + figure, &median.high, sizeof(double));
        span->confidence = median.confidence;
    }
    pool_free(&scratch);

    frame_range range = frames_of(curve, span, curve->frames);
    span->first_frame = range.first;
    span->quiet =
        figures_of((frame_times){curve->min_ms, curve->cpu_ms, curve->break_ms, NULL}, range, budget_ms);
    list_each (phase, &curve->phases) {
        double mean_ms = figures_of((frame_times){.ms = phase->ms}, range, budget_ms).frame_ms.mean;
        list_add(memory, &span->phase_ms, (named_number){phase->name, round(mean_ms * 1e6) / 1e6});
    }
    worst_frames_find(memory, curve, range.first, range.end, span);
}

static void add_up_result(pool *memory, bench_result *result, double budget_ms) {
    size_t runs = result->whole.runs.count;
    double *setup_ms = pool_numbers(memory, runs), *memory_mb = pool_numbers(memory, runs);
    for (size_t run = 0; run < runs; run++) {
        setup_ms[run] = result->whole.runs.items[run].setup_ms;
        memory_mb[run] = result->whole.runs.items[run].peak_memory_mb;
    }
    result->setup_ms = distribution_of(setup_ms, runs).p50;
    result->peak_memory_mb = distribution_of(memory_mb, runs).p50;
    add_up_span(memory, &result->curve, &result->whole, budget_ms);
    list_each (span, &result->spans) add_up_span(memory, &result->curve, span, budget_ms);
    text_list failures = budgets_judge(memory, result, budget_ms);
    list_each (failure, &failures) fail_result(memory, result, *failure);
}

static void move_back(bench_result *results, size_t from, size_t to) {
    bench_result moving = results[from];
    memmove(&results[to + 1], &results[to], (from - to) * sizeof *results);
    results[to] = moving;
}

/// 1 for the same scene, and 2 for the same variant of it.
static int kinship(const bench_result *a, const bench_result *b) {
    return text_same(a->scene, b->scene) ? 1 + text_same(a->variant, b->variant) : 0;
}

/// By position, and then each behind its nearest kin. Ties keep their order.
static void arrange_results(bench_record *record) {
    bench_result *results = record->results.items;
    for (size_t next = 1; next < record->results.count; next++) {
        size_t place = next;
        while (place > 0 && results[place - 1].position > results[next].position) place--;
        move_back(results, next, place);
    }
    for (size_t next = 1; next < record->results.count; next++) {
        size_t nearest = 0;
        for (size_t i = 1; i < next; i++)
            if (kinship(&results[i], &results[next]) >= kinship(&results[nearest], &results[next]))
                nearest = i;
        move_back(results, next, nearest + 1);
    }
}

void analysis_finish(pool *memory, bench_record *record, const char *folder) {
    if (!record->shard_count) record->shard = record->shard_count = 1;
    take_setting(memory, record, &(run_notes){0});
    arrange_results(record);
    list_each (result, &record->results)
        if (result->status != RUN_ERROR) add_up_result(memory, result, record->setting.budget_ms);
    preset_rivalry_judge(memory, record, folder);
    if (record->baseline) {
        analysis_finish(memory, record->baseline, folder);
        record->against = verdicts_between(memory, record->baseline, record, &record->against.rules, true);
    }
    record->status =
        record->problems.count || (record->baseline && !record->against.passed) ? RUN_FAILED : RUN_PASSED;
    if (record->against.incomparable) record->status = RUN_ERROR;
    list_each (result, &record->results)
        if (result->status > record->status) record->status = result->status;
    record->verdict = bench_headline_of(memory, record);
}
