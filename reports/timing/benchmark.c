#include "reports/timing/benchmark.h"

#include <math.h>
#include <string.h>

const char *bench_result_name(pool *memory, const bench_result *result) {
    bool is_swept = text_is_set(result->variant);
    return pool_format(memory, "%s/%s%s%s", result->scene, result->preset, is_swept ? "/" : "",
                       is_swept ? result->variant : "");
}

bench_results bench_group_from(const bench_record *record, bench_result *first, bool by_variant) {
    const bench_result *next = first, *end = record->results.items + record->results.count;
    while (next < end && text_same(next->scene, first->scene) &&
           (!by_variant || text_same(next->variant, first->variant)))
        next++;
    return (bench_results){.items = first, .count = (size_t)(next - first)};
}

bench_result *bench_find_result(const bench_record *record, const bench_result *like) {
    list_each (result, &record->results)
        if (text_same(result->scene, like->scene) && text_same(result->preset, like->preset) &&
            text_same(result->variant, like->variant))
            return result;
    return NULL;
}

bench_span *bench_find_span(const bench_result *result, const char *name) {
    if (!text_is_set(name)) return (bench_span *)&result->whole;
    list_each (span, &result->spans)
        if (text_same(span->name, name)) return span;
    return NULL;
}

sample bench_sample(pool *memory, const bench_span *span, size_t figure) {
    double *values = pool_take(memory, span->runs.count * sizeof *values);
    for (size_t run = 0; run < span->runs.count; run++)
        memcpy(&values[run], (const char *)&span->runs.items[run].figures + figure, sizeof(double));
    return (sample){values, span->runs.count};
}

sample bench_net_sample(pool *memory, const bench_span *span, size_t figure) {
    sample gross = bench_sample(memory, span, offsetof(bench_figures, frame_ms) + figure);
    sample waited = bench_sample(memory, span, offsetof(bench_figures, waited_ms) + figure);
    double *net = pool_take(memory, gross.count * sizeof *net);
    for (size_t run = 0; run < gross.count; run++) net[run] = fmax(0, gross.values[run] - waited.values[run]);
    return (sample){net, gross.count};
}

const bench_choice *bench_find_choice(const bench_record *record, const bench_result *result) {
    list_each (choice, &record->best_presets)
        if (!result->captured && text_same(choice->scene, result->scene) &&
            text_same(choice->variant, result->variant))
            return choice;
    return NULL;
}

const bench_comparison *bench_find_comparison(const bench_record *record, const bench_result *result) {
    list_each (comparison, &record->comparisons)
        if (text_same(comparison->scene, result->scene) && text_same(comparison->preset, result->preset) &&
            text_same(comparison->variant, result->variant))
            return comparison;
    return NULL;
}
