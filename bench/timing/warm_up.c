#include "bench/timing/warm_up.h"

#include <string.h>

typedef struct {
    pool *memory;
    const char *preset;
    warm_up learnt;
    uint32_t frame;       ///< That the counts are of.
    named_numbers counts; ///< By kind of blow, and then by type of event.
    size_t blow_kinds;
} learner;

static void close_frame(learner *self) {
    text_list words = {0};
    for (size_t i = 0; i < self->counts.count; i++) {
        named_number *count = &self->counts.items[i];
        bool is_blow = i < self->blow_kinds;
        // A blow that has the name of an event would only repeat it.
        if (count->value > 0 && !(is_blow && rbl_choose(rbl_event_names, "", count->name, NULL) >= 0))
            list_add(self->memory, &words,
                     is_blow || count->value == 1
                         ? count->name
                         : pool_format(self->memory, "%s*%.0f", count->name, count->value));
        count->value = 0;
    }
    if (words.count)
        list_add(self->memory, &self->learnt.markers,
                 (bench_marker){self->frame, text_join(self->memory, &words, " ")});
}

static void count_event(void *context, uint32_t frame, const rbl_event *event) {
    learner *self = context;
    if (frame != self->frame) close_frame(self);
    self->frame = frame;
    self->counts.items[self->blow_kinds + event->type].value++;
    for (const rbl_field *field = rbl_event_fields(event->type); field->name; field++)
        if (field->choices == rbl_blow_names) self->counts.items[event->blow].value++;
}

static bool learn_at_end(void *context, player *playing, rbl_error *error) {
    (void)error;
    learner *self = context;
    pool *memory = self->memory;
    const rbl_world *world = script_world(player_script(playing));
    if (rbl_world_steps(world) < player_steps(playing)) return true;
    script_info info = script_describe(player_script(playing));
    for (size_t i = 0; i < info.measure_count; i++) {
        const script_measure *measure = &info.measures[i];
        list_add(memory, &self->learnt.spans,
                 (result_span){pool_copy(memory, measure->name), measure->from_s, measure->to_s});
    }
    for (size_t i = 0; i < info.budget_count; i++) {
        const script_budget *budget = &info.budgets[i];
        if (!budget->preset || strcmp(budget->preset, self->preset) == 0)
            list_add(memory, &self->learnt.limits,
                     (bench_limit){pool_copy(memory, budget->measure ? budget->measure : ""), budget->max_ms,
                                   budget->p99_ms, (uint64_t)budget->work});
    }
    for (const rbl_setting *setting = rbl_setting_table; setting->name; setting++)
        list_add(memory, &self->learnt.settings, rbl_settings_get(rbl_world_settings(world), setting));
    return true;
}

warm_up warm_up_play(pool *memory, play_def def) {
    learner self = {.memory = memory, .preset = def.preset};
    for (const char *const *name = rbl_blow_names; *name; name++)
        list_add(memory, &self.counts, (named_number){*name, 0});
    self.blow_kinds = self.counts.count;
    for (const char *const *name = rbl_event_names; *name; name++)
        list_add(memory, &self.counts, (named_number){*name, 0});
    def.on_event = count_event;
    def.on_moment = learn_at_end;
    def.context = &self;
    self.learnt.run = play_scene(memory, &def);
    close_frame(&self);
    warm_up_trim(memory, &self.learnt.run);
    return self.learnt;
}

bool warm_up_shows_more(const warm_up *a, const warm_up *b) {
    for (size_t i = 0; i < a->settings.count && i < b->settings.count; i++)
        if (a->settings.items[i] != b->settings.items[i]) return a->settings.items[i] > b->settings.items[i];
    return false;
}

void warm_up_trim(pool *memory, run_result *run) {
    list_each (check, &run->expectations) {
        if (check->passed || run->status != RUN_FAILED) continue;
        run->message = checks_word_expectation(memory, check);
        break;
    }
    run->expectations.count = 0;
    run->printed = "";
}

static const json_field warm_up_fields[] = {
    JSON_FIELD(warm_up, run, &result_json),
    JSON_FIELD(warm_up, spans, JSON_LIST_OF(&result_span_json)),
    JSON_FIELD(warm_up, limits, JSON_LIST_OF(&bench_limit_json)),
    JSON_FIELD(warm_up, markers, JSON_LIST_OF(&bench_marker_json)),
    JSON_FIELD(warm_up, settings, JSON_LIST_OF(&json_number)),
    {0},
};
const json_format warm_up_format = {"rubble.warm_up", warm_up_fields};
