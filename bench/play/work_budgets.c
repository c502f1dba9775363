#include "bench/play/work_budgets.h"

#include <assert.h>
#include <math.h>

#include "reports/timing/budgets.h"

/// In the `measure{}` of that name, or with NULL in the whole scene.
static double work_in(const script *scene, const char *name, const frame_work *work) {
    script_info info = script_describe(scene);
    double rate = rbl_world_rules(script_world(scene))->rate, sum = 0;
    size_t first = 0, end = work->count;
    for (size_t i = 0; name && i < info.measure_count; i++) {
        if (!text_same(info.measures[i].name, name)) continue;
        first = (size_t)round(info.measures[i].from_s * rate);
        end = (size_t)round(info.measures[i].to_s * rate);
    }
    assert(end <= work->count);
    for (size_t frame = first; frame < end; frame++) sum += (double)work->items[frame];
    return sum;
}

void work_budgets_judge(pool *memory, const script *scene, const char *preset, const frame_work *work,
                        run_result *result) {
    script_info info = script_describe(scene);
    for (size_t i = 0; i < info.budget_count; i++) {
        const script_budget *budget = &info.budgets[i];
        if (budget->work == 0 || (budget->preset && !text_same(budget->preset, preset))) continue;
        budget_check check = budget_check_of(METRIC_WORK, budget->measure,
                                             work_in(scene, budget->measure, work), floor(budget->work));
        if (check.holds) continue;
        list_add(memory, &result->expectations,
                 (expectation){.label = budget_word(memory, &check),
                               .file = pool_copy(memory, budget->file),
                               .line = budget->line,
                               .time = result->time,
                               .detail = ""});
        result->status = RUN_FAILED;
    }
}
