#include "reports/timing/preset_rivalry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/io/files.h"
#include "reports/timing/budgets.h"
#include "rubble/settings.h"

static bool is_rival(const bench_result *result) { return result->status != RUN_ERROR && !result->captured; }

/// Logs that carry no rank have only their presets' names to go by.
bool preset_shows_more(const bench_result *a, const bench_result *b) {
    if (a->quality != b->quality) return a->quality > b->quality;
    return rbl_choose(rbl_preset_names, "", a->preset, NULL) >
           rbl_choose(rbl_preset_names, "", b->preset, NULL);
}

static bench_comparison compare(const bench_result *result, const bench_result *yardstick) {
    const bench_span *own = &result->whole, *other = &yardstick->whole;
    bench_comparison comparison = {
        .scene = result->scene,
        .variant = result->variant,
        .preset = result->preset,
        .against = yardstick->preset,
        .work_ratio = other->counts.work ? (double)own->counts.work / (double)other->counts.work : 0,
        .outcomes_equal = !result->hash.outcome || !yardstick->hash.outcome ||
                          result->hash.outcome == yardstick->hash.outcome,
    };
    pool scratch = {0};
    size_t mean = offsetof(distribution, mean);
    sample before = bench_net_sample(&scratch, other, mean), after = bench_net_sample(&scratch, own, mean);
    if (median_of(before).value > 0)
        comparison.cost_ratio = ratio_as_shown(median_of(before).value, median_of(after).value,
                                               ratio_between(before, after, true).ratio);
    pool_free(&scratch);
    return comparison;
}

static void compare_presets(pool *memory, bench_record *record, const bench_results *group) {
    const bench_result *yardstick = NULL;
    list_each (result, group)
        if (is_rival(result) && (!yardstick || text_same(result->preset, RBL_DEFAULT_PRESET)))
            yardstick = result;
    list_each (result, group) {
        if (!yardstick || !is_rival(result) || result == yardstick) continue;
        bench_comparison comparison = compare(result, yardstick);
        list_add(memory, &record->comparisons, comparison);
        if (comparison.outcomes_equal) continue;
        const char *mismatch =
            checks_word_preset_mismatch(memory, result->file, result->preset, yardstick->preset);
        list_add(memory, &record->problems,
                 pool_format(memory, "%s%s%s: %s", result->scene, *result->variant ? " with " : "",
                             result->variant, mismatch));
    }
}

static void choose_preset(pool *memory, bench_record *record, const bench_results *group) {
    const bench_result *any = NULL, *best = NULL;
    list_each (result, group) {
        if (!is_rival(result) || !result->whole.counts.frames) continue;
        any = result;
        if (budgets_deciding(result)->holds && (!best || preset_shows_more(result, best))) best = result;
    }
    if (any)
        list_add(memory, &record->best_presets,
                 (bench_choice){any->scene, any->variant, best ? best->preset : ""});
}

static void drop_missing_shots(pool *memory, bench_result *result, const char *folder) {
    size_t kept = 0;
    list_each (shot, &result->screenshots)
        if (path_really_below(memory, folder, shot->file)) result->screenshots.items[kept++] = *shot;
    result->screenshots.count = kept;
}

/// The value of a key in a variant such as "a=1,b=2", or 0 if it is no number.
static double swept_number(pool *memory, const char *variant, const char *key) {
    text_list pairs = text_split(memory, variant, ',');
    list_each (pair, &pairs) {
        size_t length = strlen(key);
        if (strncmp(*pair, key, length) != 0 || (*pair)[length] != '=') continue;
        char *rest;
        double value = strtod(*pair + length + 1, &rest);
        return !*rest && isfinite(value) ? value : 0;
    }
    return 0;
}

static void add_growth(pool *memory, bench_record *record, const bench_results *scene, bench_growth growth) {
    list_each (known, &record->growth)
        if (text_same(known->scene, growth.scene) && text_same(known->preset, growth.preset) &&
            text_same(known->key, growth.key))
            return;
    LIST(double) values = {0}, times = {0}, work = {0};
    list_each (result, scene) {
        if (!is_rival(result) || !text_same(result->preset, growth.preset)) continue;
        list_add(memory, &values, swept_number(memory, result->variant, growth.key));
        list_add(memory, &times,
                 median_of(bench_net_sample(memory, &result->whole, offsetof(distribution, mean))).value);
        list_add(memory, &work, (double)result->whole.counts.work);
    }
    power_law_exponent(values.items, work.items, values.count, &growth.work_exponent);
    if (power_law_exponent(values.items, times.items, values.count, &growth.time_exponent))
        list_add(memory, &record->growth, growth);
}

static void follow_sweeps(pool *memory, bench_record *record, const bench_results *scene) {
    list_each (result, scene) {
        if (!is_rival(result) || !text_is_set(result->variant)) continue;
        text_list pairs = text_split(memory, result->variant, ',');
        list_each (pair, &pairs) {
            const char *key = text_split(memory, *pair, '=').items[0];
            add_growth(memory, record, scene,
                       (bench_growth){.scene = result->scene, .preset = result->preset, .key = key});
        }
    }
}

void preset_rivalry_judge(pool *memory, bench_record *record, const char *folder) {
    list_each (result, &record->results) drop_missing_shots(memory, result, folder);
    bench_results group;
    for (size_t first = 0; first < record->results.count; first += group.count) {
        group = bench_group_from(record, &record->results.items[first], true);
        compare_presets(memory, record, &group);
        choose_preset(memory, record, &group);
    }
    for (size_t first = 0; first < record->results.count; first += group.count) {
        group = bench_group_from(record, &record->results.items[first], false);
        follow_sweeps(memory, record, &group);
    }
}
