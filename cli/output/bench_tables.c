#include "cli/output/bench_tables.h"

#include <math.h>
#include <string.h>

#include "cli/output/table.h"
#include "reports/statistics/wording.h"
#include "reports/timing/budgets.h"

enum { MOST_PHASES = 7, WORST_FRAME_COLUMNS = 46, LEAST_CAUSE_COLUMNS = 24 };

/// A phase that is less than this share of every result's frame gets no column.
static const double LEAST_PHASE_SHARE = 0.005;

const char *word_label(pool *memory, const bench_result *result) {
    return text_is_set(result->variant) ? pool_format(memory, "%s %s", result->variant, result->preset)
                                        : result->preset;
}

static const char *first_heading(const section *self) {
    return self->results.items[0]->captured ? "swap chain" : "preset";
}

static const char *word_number(const section *self, const char *format, double value) {
    return pool_format(self->memory, format, value);
}

static void print_table(const table *rows) {
    table_print(rows);
    putchar('\n');
}

const char *word_cost(pool *memory, const bench_record *record, const bench_result *result) {
    const bench_comparison *comparison = bench_find_comparison(record, result);
    if (comparison)
        return comparison->cost_ratio.value > 0
                   ? pool_format(memory, "%sx", word_ratio(memory, comparison->cost_ratio.value))
                   : "";
    list_each (other, &record->comparisons)
        if (text_same(other->scene, result->scene) && text_same(other->variant, result->variant) &&
            text_same(other->against, result->preset))
            return "1x";
    return "";
}

static void add_cost(const section *self, table *rows, const bench_result *result) {
    pool *memory = self->memory;
    const bench_comparison *comparison = bench_find_comparison(self->record, result);
    table_add_cell(memory, rows, word_cost(memory, self->record, result));
    if (comparison && comparison->cost_ratio.confidence > 0)
        table_add_cell(memory, rows,
                       pool_format(memory, "(%s-%s)", word_ratio(memory, comparison->cost_ratio.low),
                                   word_ratio(memory, comparison->cost_ratio.high)));
}

/// An empty name is the whole scene.
static void print_times(const section *self, const char *span_name) {
    pool *memory = self->memory;
    table rows = {0};
    table_add_row(memory, &rows,
                  (const char *[]){first_heading(self), "mean", "<", "p50", "p95", "p99", "worst", "over",
                                   "cost", "<", NULL});
    list_each (result, &self->results) {
        const bench_span *span = bench_find_span(*result, span_name);
        if (!span) continue;
        const distribution *ms = &span->quiet.frame_ms;
        const char *interval = pool_format(memory, "(%s-%s)", word_ms(memory, span->low.net_ms.mean),
                                           word_ms(memory, span->high.net_ms.mean));
        table_add_row(memory, &rows,
                      (const char *[]){word_label(self->memory, *result),
                                       word_ms(memory, span->figures.net_ms.mean),
                                       span->confidence > 0 ? interval : "", word_ms(memory, ms->p50),
                                       word_ms(memory, ms->p95), word_ms(memory, ms->p99),
                                       budget_word_worst_frame(memory, span, self->record->setting.budget_ms),
                                       word_number(self, "%.0f", span->quiet.frames_over_budget), NULL});
        if (!*span_name) add_cost(self, &rows, *result);
    }
    print_table(&rows);
}

static void print_spans(const section *self) {
    text_list printed = {0};
    list_each (result, &self->results)
        list_each (span, &(*result)->spans) {
            if (text_list_has(&printed, span->name)) continue;
            list_add(self->memory, &printed, span->name);
            terminal_print(stdout, STYLE_STRONG, "  %s", span->name);
            printf(": %g s to %g s, %s\n", span->from_s, span->to_s,
                   text_count(self->memory, span->counts.frames, "frame"));
            print_times(self, span->name);
        }
}

static void print_counts(const section *self) {
    pool *memory = self->memory;
    table rows = {0};
    table_add_row(memory, &rows,
                  (const char *[]){"preset", "work", "break ms", "frames", "most", "chunks", "particles",
                                   "memory", NULL});
    list_each (each, &self->results) {
        const bench_result *result = *each;
        const bench_span *whole = &result->whole;
        table_add_row(
            memory, &rows,
            (const char *[]){
                word_label(self->memory, result), word_number(self, "%.0f", (double)whole->counts.work),
                word_ms(memory, whole->quiet.break_work_ms),
                word_number(self, "%.0f", whole->counts.break_frames),
                word_ms(memory, whole->quiet.worst_break_frame_ms),
                word_number(self, "%.0f", whole->counts.peak_debris),
                word_number(self, "%.0f", whole->counts.peak_particles),
                result->peak_memory_mb > 0 ? word_number(self, "%.0f MB", result->peak_memory_mb) : "",
                NULL});
    }
    print_table(&rows);
}

static double phase_ms(const bench_result *result, const char *name) {
    list_each (phase, &result->whole.phase_ms)
        if (text_same(phase->name, name)) return phase->value;
    return 0;
}

/// The phases that matter most to any result, in the order of a step.
static text_list choose_phases(const section *self) {
    named_numbers shares = {0};
    list_each (phase, &self->results.items[0]->whole.phase_ms) {
        named_number share = {phase->name, 0};
        list_each (result, &self->results) {
            double frame_ms = (*result)->whole.quiet.frame_ms.mean;
            if (frame_ms > 0) share.value = fmax(share.value, phase_ms(*result, phase->name) / frame_ms);
        }
        list_add(self->memory, &shares, share);
    }
    text_list chosen = {0};
    list_each (share, &shares) {
        size_t larger = 0;
        list_each (other, &shares) larger += other->value > share->value;
        if (share->value >= LEAST_PHASE_SHARE && larger < MOST_PHASES)
            list_add(self->memory, &chosen, share->name);
    }
    return chosen;
}

static void print_phases(const section *self) {
    pool *memory = self->memory;
    text_list phases = choose_phases(self);
    if (!phases.count) return;
    table rows = {0};
    table_add_row(memory, &rows, (const char *[]){"preset", NULL});
    list_each (name, &phases) table_add_cell(memory, &rows, *name);
    list_each (result, &self->results) {
        double frame_ms = (*result)->whole.quiet.frame_ms.mean;
        table_add_row(memory, &rows, (const char *[]){word_label(memory, *result), NULL});
        list_each (name, &phases)
            table_add_cell(
                memory, &rows,
                frame_ms > 0 ? word_number(self, "%.0f%%", 100 * phase_ms(*result, *name) / frame_ms) : "");
    }
    print_table(&rows);
}

/// "blast hit*12", or "frame 16: blast hit*12", with as many of its words as there is room for.
static const char *word_cause(const section *self, const bench_spike *spike) {
    if (!spike->cause_frame) return "";
    size_t label_width = strlen("preset");
    list_each (result, &self->results)
        if (strlen(word_label(self->memory, *result)) > label_width)
            label_width = strlen(word_label(self->memory, *result));
    double room = fmax(LEAST_CAUSE_COLUMNS, PAGE_WIDTH - WORST_FRAME_COLUMNS - (double)label_width);
    char *cause = spike->cause_frame == spike->frame
                      ? pool_copy(self->memory, spike->cause)
                      : pool_format(self->memory, "frame %u: %s", spike->cause_frame, spike->cause);
    while ((double)strlen(cause) > room) *(strchr(cause, ' ') ? strrchr(cause, ' ') : cause) = '\0';
    return cause;
}

static void print_worst_frames(const section *self) {
    pool *memory = self->memory;
    table rows = {0};
    table_add_row(
        memory, &rows,
        (const char *[]){first_heading(self), "worst frame", "at", "ms", "<mostly", "<caused by", NULL});
    list_each (result, &self->results) {
        if (!(*result)->whole.worst_frames.count) continue;
        const bench_spike *spike = (*result)->whole.worst_frames.items;
        table_add_row(memory, &rows,
                      (const char *[]){word_label(self->memory, *result),
                                       word_number(self, "%.0f", spike->frame),
                                       word_number(self, "%.2f s", spike->time_s),
                                       budget_word_value(memory, &(*result)->fit), spike->phase,
                                       word_cause(self, spike), NULL});
    }
    if (rows.count > 1) print_table(&rows);
}

void print_bench_tables(const section *self) {
    print_times(self, "");
    print_spans(self);
    if (!self->results.items[0]->captured) print_counts(self);
    print_phases(self);
    print_worst_frames(self);
}
