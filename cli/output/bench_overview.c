#include "cli/output/bench_overview.h"

#include <stdlib.h>

#include "cli/output/bench_tables.h"
#include "reports/statistics/bench_headline.h"
#include "reports/statistics/wording.h"
#include "reports/timing/budgets.h"

enum { SPAN_COLUMNS = 14 };

typedef LIST(const bench_result *) result_list;

/// An error is worst, then a failure, and then a worst frame that is over the budget.
static int trouble_of(const bench_result *result) {
    return 2 * (int)result->status + (result->whole.counts.frames && !result->fit.holds);
}

static int compare_worst_first(const void *first, const void *second) {
    const bench_result *a = *(const bench_result *const *)first, *b = *(const bench_result *const *)second;
    if (trouble_of(a) != trouble_of(b)) return trouble_of(b) - trouble_of(a);
    if (a->fit.value != b->fit.value) return a->fit.value < b->fit.value ? 1 : -1;
    return (a > b) - (a < b);
}

/// What stands for a scene: a preset that failed, or its best, or else the one that comes nearest to fitting.
static const bench_result *stand_in(const bench_record *record, const bench_results *group) {
    const bench_result *best = NULL, *quickest = group->items;
    list_each (result, group) {
        const bench_choice *choice = bench_find_choice(record, result);
        if (result->status != RUN_PASSED) return result;
        if (choice && text_same(choice->preset, result->preset)) best = result;
        if (result->fit.value < quickest->fit.value) quickest = result;
    }
    return best ? best : quickest;
}

static result_list one_for_each_scene(pool *memory, const bench_record *record) {
    result_list chosen = {0};
    bench_results group;
    for (size_t first = 0; first < record->results.count; first += group.count) {
        group = bench_group_from(record, &record->results.items[first], true);
        if (!group.items->captured) list_add(memory, &chosen, stand_in(record, &group));
        list_each (result, &group)
            if (result->captured) list_add(memory, &chosen, result);
    }
    if (chosen.count) qsort(chosen.items, chosen.count, sizeof(const bench_result *), compare_worst_first);
    return chosen;
}

static const char *word_count(pool *memory, const bench_result *result, uint32_t count) {
    return result->hash.state ? pool_format(memory, "%u", count) : "";
}

static void add_row(screen *shown, const bench_record *record, const bench_result *result, const char *name) {
    pool *memory = shown->memory;
    const bench_span *whole = &result->whole;
    const char *standing = bench_word_standing(record, result);
    table_add_row(memory, &shown->rows, (const char *[]){name, standing, NULL});
    if (trouble_of(result))
        table_set_style(&shown->rows, result->status == RUN_PASSED ? STYLE_NOTICE : STYLE_BAD);
    else if (text_same(standing, "best fit"))
        table_set_style(&shown->rows, STYLE_GOOD);
    if (!whole->counts.frames) return;
    const char *cells[] = {budget_word_value(memory, &result->fit),
                           terminal_shorten(memory, result->fit.span, SPAN_COLUMNS),
                           word_ms(memory, whole->figures.net_ms.mean),
                           word_cost(memory, record, result),
                           word_count(memory, result, whole->counts.peak_debris),
                           word_count(memory, result, whole->counts.peak_particles)};
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) table_add_cell(memory, &shown->rows, cells[i]);
}

void show_overview(screen *shown, const bench_record *record) {
    pool *memory = shown->memory;
    if (!record->results.count) return;
    const bench_result *first = record->results.items;
    bool is_one_scene = bench_group_from(record, record->results.items, false).count == record->results.count;
    bool shows_all = record->results.count <= screen_room(shown);
    result_list results = shows_all ? (result_list){0} : one_for_each_scene(memory, record);
    list_each (result, &record->results)
        if (shows_all) list_add(memory, &results, result);

    const char *subject = is_one_scene ? first->scene
                          : shows_all  ? "All scenes"
                                       : "One preset of each scene, worst first";
    shown->caption = pool_format(memory, "%s: milliseconds, against a budget of %g a frame", subject,
                                 record->setting.budget_ms);
    table_add_row(
        memory, &shown->rows,
        (const char *[]){"", "<verdict", "worst frame", "<in", "mean", "cost", "chunks", "particles", NULL});
    list_each (result, &results)
        add_row(shown, record, *result,
                is_one_scene ? word_label(memory, *result) : bench_result_name(memory, *result));
}
