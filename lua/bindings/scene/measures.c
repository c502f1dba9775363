#include "lua/bindings/scene/measures.h"

#include <string.h>

#include "lua/sandbox/errors.h"

enum { MOST_MEASURES = 100, MOST_BUDGETS = 100, LONGEST_MEASURE_NAME = 64 };

typedef struct {
    script_measure measure;
    bool has_end;
} measure_request;

static const option measure_options[] = {
    {"name", "A new name.", OPTION_TEXT, IN(measure_request, measure.name), .required = true},
    {"from", "When it starts, in seconds. Default now.", OPTION_DOUBLE, IN(measure_request, measure.from_s),
     .max = INFINITY},
    {"to", "When it ends, in seconds. Default the scene's end.", OPTION_DOUBLE,
     IN(measure_request, measure.to_s), IN(measure_request, has_end), .max = INFINITY},
    {0},
};

static const option budget_options[] = {
    {"preset", "The preset that it is for. Default all.", OPTION_TEXT,
     .stored_at = IN(script_budget, preset)},
    {"measure", "The span that it is for. Default the whole scene.", OPTION_TEXT,
     .stored_at = IN(script_budget, measure)},
    {"max_ms", "The most that any one quiet frame may take.", OPTION_DOUBLE, IN(script_budget, max_ms),
     .positive = true},
    {"p99_ms", "The most that 99% of quiet frames may take.", OPTION_DOUBLE, IN(script_budget, p99_ms),
     .positive = true},
    {"work", "The most work units, in all.", OPTION_DOUBLE, IN(script_budget, work), .min = 1, .max = 1e15},
    {0},
};

/// Rounds its times to steps.
static void settle_measure(lua_State *L, script_measure *measure) {
    const script *self = script_of(L);
    double rate = rbl_world_rules(self->world)->rate;
    double first = floor(measure->from_s * rate + 0.5);
    double last = isinf(measure->to_s) ? self->steps : floor(measure->to_s * rate + 0.5);
    if (first > self->steps || last > self->steps)
        raise_bad_input(L, "%s %g is past the scene's duration of %g", first > self->steps ? "from" : "to",
                        first > self->steps ? measure->from_s : measure->to_s, self->duration);
    if (last <= first)
        raise_bad_input(L, "to must be at least a step after from, got from %g and to %g", measure->from_s,
                        isinf(measure->to_s) ? self->duration : measure->to_s);
    measure->from_s = first / rate;
    measure->to_s = last / rate;
}

/// A scene that lists no presets is timed under the built-in ones.
static bool runs_under(const script *self, const char *preset) {
    if (!self->presets.count) return rbl_choose(rbl_preset_names, "preset", preset, NULL) >= 0;
    for (size_t i = 0; i < self->presets.count; i++)
        if (strcmp(self->presets.items[i], preset) == 0) return true;
    return false;
}

/// Refuses a budget that could never fail.
static void settle_budget(lua_State *L, const script_budget *budget) {
    const script *self = script_of(L);
    rbl_suggestion preset = {.typed = budget->preset}, measure = {.typed = budget->measure};
    bool has_preset = !budget->preset, has_measure = !budget->measure;
    for (const char *const *name = rbl_preset_names; !has_preset && *name; name++) {
        has_preset = strcmp(*name, budget->preset) == 0;
        rbl_suggestion_offer(&preset, *name);
    }
    for (size_t i = 0; !has_preset && i < self->own_presets.count; i++) {
        has_preset = strcmp(self->own_presets.items[i], budget->preset) == 0;
        rbl_suggestion_offer(&preset, self->own_presets.items[i]);
    }
    for (size_t i = 0; !has_measure && i < self->measures.count; i++) {
        has_measure = strcmp(self->measures.items[i].name, budget->measure) == 0;
        rbl_suggestion_offer(&measure, self->measures.items[i].name);
    }
    if (!has_preset) raise_unknown(L, "preset", &preset);
    if (!has_measure) raise_unknown(L, "measure", &measure);
    if (budget->preset && !runs_under(self, budget->preset))
        raise_bad_input(L,
                        "the scene does not list the preset '%s', so this would never be checked; add it to "
                        "scene{presets=}",
                        budget->preset);
    if (!self->steps)
        raise_bad_input(L, "the scene takes no step, so this could never fail; give it a duration");
}

void measures_settle(lua_State *L) {
    script *self = script_of(L);
    for (size_t i = 0; i < self->measures.count; i++) {
        script_measure *measure = &self->measures.items[i];
        self->running = (script_place){measure->file, measure->line, "measure"};
        settle_measure(L, measure);
    }
    for (size_t i = 0; i < self->budgets.count; i++) {
        const script_budget *budget = &self->budgets.items[i];
        self->running = (script_place){budget->file, budget->line, "budget"};
        settle_budget(L, budget);
    }
}

static int call_measure(lua_State *L) {
    script *self = script_of(L);
    script_place place = place_of_caller(L);
    measure_request request = {
        .measure = {.from_s = rbl_world_time(self->world), .file = place.file, .line = place.line}};
    binding_read(L, &request);
    script_measure measure = request.measure;
    if (!request.has_end) measure.to_s = INFINITY;
    if (!*measure.name || strlen(measure.name) > LONGEST_MEASURE_NAME)
        raise_bad_input(L, "name must be 1 to %d bytes, got \"%.200s\"", LONGEST_MEASURE_NAME, measure.name);
    for (size_t i = 0; i < self->measures.count; i++) {
        const script_measure *other = &self->measures.items[i];
        if (strcmp(other->name, measure.name) == 0)
            raise_bad_input(L, "the name '%s' is taken by the measure at %s:%u", other->name, other->file,
                            other->line);
    }
    if (self->measures.count == MOST_MEASURES)
        raise_over_limit(L, "the scene passed the limit of %d measures", MOST_MEASURES);
    if (!self->loading) settle_measure(L, &measure);
    measure.name = keep_text(L, measure.name);
    LIST_PUSH(L, self->measures, measure);
    self->is_scene = true;
    return 0;
}

static int call_budget(lua_State *L) {
    script *self = script_of(L);
    script_place place = place_of_caller(L);
    script_budget budget = {.file = place.file, .line = place.line};
    binding_read(L, &budget);
    if (budget.max_ms == 0 && budget.p99_ms == 0 && budget.work == 0)
        raise_bad_input(L, "give max_ms, p99_ms or work");
    if (self->budgets.count == MOST_BUDGETS)
        raise_over_limit(L, "the scene passed the limit of %d budgets", MOST_BUDGETS);
    if (!self->loading) settle_budget(L, &budget);
    budget.preset = keep_text(L, budget.preset);
    budget.measure = keep_text(L, budget.measure);
    LIST_PUSH(L, self->budgets, budget);
    self->is_scene = true;
    return 0;
}

const binding measure_calls[] = {
    {"measure", call_measure, "Names a span of time that benchmarks report on its own.", measure_options},
    {"budget", call_budget, "Sets limits that `rubble bench` enforces, and `rubble test` too for `work`.",
     budget_options},
    {0},
};
