#include "reports/statistics/bench_differences.h"

#include <inttypes.h>

enum { MOST_NAMED = 6 };

static const char *word_machine(pool *memory, const bench_setting *setting) {
    const machine_record *machine = &setting->machine;
    return pool_format(memory, "%s, %s, %.0f GB, %s", machine->cpu,
                       text_count(memory, machine->cores, "core"), machine->memory_mb / 1024.0,
                       machine->system);
}

static const char *word_build(pool *memory, const bench_setting *setting) {
    const build_record *build = &setting->build;
    const char *made = !text_is_set(build->compiler) ? ""
                                                     : pool_format(memory, ", %s%s", build->compiler,
                                                                   build->optimized ? "" : ", not optimized");
    return pool_format(memory, "%s (%016" PRIx64 "%s)", build->version, build->id, made);
}

const char *bench_word_options(pool *memory, const bench_setting *setting) {
    text_list words = {0};
    list_add(memory, &words, pool_format(memory, "--threads %u", setting->threads));
    if (setting->rendered)
        list_add(memory, &words,
                 pool_format(memory, "--render --size %ux%u", setting->width, setting->height));
    list_each (set, &setting->sets) list_add(memory, &words, pool_format(memory, "--set %s", *set));
    list_each (param, &setting->params) list_add(memory, &words, pool_format(memory, "--param %s", *param));
    return text_join(memory, &words, " ");
}

static void compare_settings(pool *memory, const bench_setting *old, const bench_setting *new,
                             text_list *found) {
    if (!text_is_set(old->started) || !text_is_set(new->started)) return; // Made of logs that do not say.
    const struct {
        const char *subject;
        const char *(*word)(pool *, const bench_setting *);
        bool may_differ;
    } aspects[] = {{"machines", word_machine, true},
                   {"builds", word_build, old->build.id != new->build.id},
                   {"options", bench_word_options, true}};
    for (size_t i = 0; i < sizeof aspects / sizeof *aspects; i++) {
        const char *before = aspects[i].word(memory, old), *after = aspects[i].word(memory, new);
        if (aspects[i].may_differ && !text_same(before, after))
            list_add(memory, found,
                     pool_format(memory, "the %s differ: was %s; now %s", aspects[i].subject, before, after));
    }
}

/// 0 is a hash that is not known.
static bool hashes_differ(uint64_t a, uint64_t b) { return a && b && a != b; }

typedef enum { SOURCE, LENGTH, SEED, OUTCOME, SHOW, INSTRUCTIONS, ASPECT_COUNT } result_aspect;

static const char *const aspect_wording[] = {
    [SOURCE] = "the scene files differ",
    [LENGTH] = "the numbers of frames differ, which moves a mean or a percentile",
    [SEED] = "the seeds differ",
    [OUTCOME] = "the outcomes differ, so the times are of different destruction",
    [SHOW] = "the outcomes are equal, but the debris or particles differ",
    [INSTRUCTIONS] = "the instruction sets differ",
};

static bool differs(result_aspect aspect, const bench_result *old, const bench_result *new) {
    switch (aspect) {
    case SOURCE: return hashes_differ(old->source, new->source);
    case LENGTH:
        return !new->captured && old->whole.counts.frames &&new->whole.counts.frames &&
               old->whole.counts.frames != new->whole.counts.frames;
    case SEED: return old->hash.state && new->hash.state && old->seed != new->seed;
    case OUTCOME: return hashes_differ(old->hash.outcome, new->hash.outcome);
    case SHOW:
        return old->hash.outcome == new->hash.outcome &&hashes_differ(old->hash.state, new->hash.state);
    default:
        return text_is_set(old->instruction_set) && text_is_set(new->instruction_set) &&
               !text_same(old->instruction_set, new->instruction_set);
    }
}

text_list bench_differences(pool *memory, const bench_record *old, const bench_record *new) {
    text_list found = {0}, scenes[ASPECT_COUNT] = {0};
    compare_settings(memory, &old->setting, &new->setting, &found);
    if (old->shard != new->shard || old->shard_count != new->shard_count)
        list_add(memory, &found,
                 pool_format(memory, "the shards differ: was %u/%u; now %u/%u", old->shard, old->shard_count,
                             new->shard, new->shard_count));
    list_each (result, &new->results) {
        const bench_result *before = bench_find_result(old, result);
        for (result_aspect aspect = 0; before && aspect < ASPECT_COUNT; aspect++)
            if (differs(aspect, before, result) && !text_list_has(&scenes[aspect], result->scene))
                list_add(memory, &scenes[aspect], result->scene);
    }
    for (result_aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
        if (scenes[aspect].count)
            list_add(memory, &found,
                     pool_format(memory, "%s: %s", aspect_wording[aspect],
                                 text_some_of(memory, &scenes[aspect], MOST_NAMED)));
    return found;
}
