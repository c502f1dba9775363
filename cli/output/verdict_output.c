#include "cli/output/verdict_output.h"

#include "cli/output/table.h"
#include "reports/statistics/wording.h"

enum { MOST_NAMED = 3 };

bool verdict_options_read(const verdict_options *given, verdict_rules *rules, rbl_error *error) {
    int metric =
        given->metric ? rbl_choose(verdict_metric_names, "metric", given->metric, error) : METRIC_MEAN;
    *rules = given->rules;
    rules->metric = (verdict_metric)metric;
    return metric >= 0;
}

static const char *word_value(pool *memory, const verdict_record *record, double value, uint32_t runs) {
    return runs ? word_metric(memory, record->rules.metric, value) : "-";
}

static void add_row(pool *memory, table *rows, const verdict_record *record, const verdict_entry *entry) {
    estimate ratio = entry->ratio;
    bool is_tested = record->rules.metric != METRIC_WORK && ratio.confidence > 0 && !entry->by_threshold;
    bool is_sure = is_tested && ratio.confidence >= 1 - SIGNIFICANCE;
    table_add_row(memory, rows,
                  (const char *[]){entry->name, word_value(memory, record, entry->old_value, entry->old_runs),
                                   word_value(memory, record, entry->new_value, entry->new_runs),
                                   ratio.value > 0 ? word_change(memory, ratio.value) : "",
                                   is_sure ? pool_format(memory, "%s to %s", word_change(memory, ratio.low),
                                                         word_change(memory, ratio.high))
                                           : "",
                                   !is_tested               ? ""
                                   : entry->p_value < 0.001 ? "<0.001"
                                                            : pool_format(memory, "%.3f", entry->p_value),
                                   record->rules.metric == METRIC_WORK
                                       ? ""
                                       : pool_format(memory, "%u/%u", entry->old_runs, entry->new_runs),
                                   word_verdict(memory, entry), NULL});
    if (verdict_fails(entry, &record->rules))
        table_set_style(rows, STYLE_BAD);
    else if (entry->verdict != VERDICT_UNCHANGED)
        table_set_style(rows, entry->verdict == VERDICT_FASTER ? STYLE_GOOD : STYLE_NOTICE);
}

/// Each once, with the entries that it is about.
static void add_remarks(screen *shown, const verdict_record *record, const verdict_ranking *ranking) {
    pool *memory = shown->memory;
    text_list said = {0};
    list_each (each, ranking) {
        const verdict_entry *entry = *each;
        if (!text_is_set(entry->remark) || text_list_has(&said, entry->remark)) continue;
        list_add(memory, &said, entry->remark);
        text_list names = {0};
        list_each (other, &record->entries)
            if (text_same(other->remark, entry->remark)) list_add(memory, &names, other->name);
        screen_add_note(
            shown, STYLE_NOTICE, "note",
            pool_format(memory, "%s (%s)", entry->remark, text_some_of(memory, &names, MOST_NAMED)));
    }
}

void show_verdicts(screen *shown, const verdict_record *record) {
    pool *memory = shown->memory;
    shown->caption = pool_format(memory, "%s, old and new%s; a change counts from %g%%",
                                 metric_wording[record->rules.metric], record->interleaved ? " in turns" : "",
                                 record->rules.threshold_percent);
    table_add_row(
        memory, &shown->rows,
        (const char *[]){"", "old", "new", "change", "95% interval", "p", "runs", "<verdict", NULL});
    verdict_ranking ranking = verdicts_worst_first(memory, record);
    list_each (entry, &ranking) add_row(memory, &shown->rows, record, *entry);
    list_each (problem, &record->problems) screen_add_note(shown, STYLE_BAD, "problem", *problem);
    add_remarks(shown, record, &ranking);
    list_each (difference, &record->differences) screen_add_note(shown, STYLE_NOTICE, "note", *difference);
}
