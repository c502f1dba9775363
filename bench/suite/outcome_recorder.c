#include "bench/suite/outcome_recorder.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CHECKPOINTS = 40 };
static const double FINEST_INTERVAL_S = 0.25;

static const outcome_pin pins[] = {
    [SCRIPT_PIN_HASHES] = PIN_HASHES, [SCRIPT_PIN_COUNTS] = PIN_COUNTS, [SCRIPT_PIN_NONE] = PIN_NONE};

/// The interval doubles for a long scene, so that runs of different lengths still share checkpoints.
static uint32_t steps_between_checkpoints(const rbl_world *world, uint32_t steps) {
    uint32_t interval = (uint32_t)fmax(1, round(FINEST_INTERVAL_S * rbl_world_rules(world)->rate));
    while (steps / interval > MOST_CHECKPOINTS) interval *= 2;
    return interval;
}

static text_list paths_in_state(pool *memory, const rbl_world *world, rbl_part_state state) {
    text_list paths = {0};
    for (uint32_t index = 1; index <= rbl_world_part_count(world); index++) {
        rbl_part_info part = rbl_world_part(world, (rbl_part_id){index});
        if (part.state == state) list_add(memory, &paths, part.path);
    }
    return paths;
}

static text_list join_if_short(pool *memory, const text_list *paths) {
    text_list lines = outcome_join_paths(memory, paths);
    return lines.count <= OUTCOME_MAX_LINES ? lines : (text_list){0};
}

static void record_end(pool *memory, outcome_record *outcome, const rbl_world *world) {
    // Only counts that a small change to the physics leaves alone, since that is what `pin = "counts"` is
    // for.
    rbl_stats stats = rbl_world_stats(world);
    text_list broken = paths_in_state(memory, world, RBL_PART_BROKEN);
    const named_number counts[] = {
        {"parts", stats.parts},           {"attached", stats.attached}, {"loose", stats.loose},
        {"broken", (double)broken.count}, {"bodies", stats.bodies},     {"bonds", stats.bonds},
    };
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) list_add(memory, &outcome->counts, counts[i]);
    if (outcome->pin != PIN_HASHES) return;

    text_list loose = paths_in_state(memory, world, RBL_PART_LOOSE);
    outcome->hash_version = RBL_HASH_VERSION;
    outcome->seed = rbl_world_rules(world)->seed;
    outcome->broken = join_if_short(memory, &broken);
    outcome->loose = join_if_short(memory, &loose);
}

/// "fell -1.5e-3 m" gives "fell # m", so that a label may hold what was measured.
static const char *without_numbers(pool *memory, const char *label) {
    char *masked = pool_copy(memory, text_as_utf8(memory, label)), *end = masked;
    for (char *at = masked; *at;) {
        if (!isdigit((unsigned char)at[*at == '-' || *at == '+'])) {
            *end++ = *at++;
            continue;
        }
        at += 1 + strspn(at + 1, "0123456789");
        if (*at == '.' && isdigit((unsigned char)at[1])) at += 1 + strspn(at + 1, "0123456789");
        if (tolower((unsigned char)*at) == 'e' && (at[1] == '-' || at[1] == '+') &&
            isdigit((unsigned char)at[2]))
            at += 2 + strspn(at + 2, "0123456789");
        *end++ = '#';
    }
    *end = '\0';
    return masked;
}

typedef struct {
    const char *label;
    uint64_t site;
} labelled_site;

static int compare_sites(const void *first, const void *second) {
    const labelled_site *a = first, *b = second;
    int order = strcmp(a->label, b->label);
    return order ? order : (a->site > b->site) - (a->site < b->site);
}

static void record_expectations(pool *memory, expectation_tallies *tallies, const script_info *info) {
    LIST(labelled_site) sites = {0};
    for (size_t i = 0; i < info->expectation_count; i++) {
        const script_expectation *check = &info->expectations[i];
        list_add(memory, &sites, (labelled_site){without_numbers(memory, check->label), check->site});
    }
    if (sites.count) qsort(sites.items, sites.count, sizeof *sites.items, compare_sites);
    list_each (each, &sites) {
        if (each == sites.items || strcmp(each[-1].label, each->label) != 0)
            list_add(memory, tallies, (expectation_tally){each->label, 1});
        else if (each[-1].site != each->site)
            tallies->items[tallies->count - 1].places++;
    }
}

void outcome_record_moment(pool *memory, outcome_record *outcome, const player *playing) {
    const rbl_world *world = script_world(player_script(playing));
    uint32_t step = rbl_world_steps(world), steps = player_steps(playing);
    if (step == 0) outcome->pin = pins[script_describe(player_script(playing)).pin];
    if (outcome->pin == PIN_HASHES &&
        (step == steps || step % steps_between_checkpoints(world, steps) == 0)) {
        rbl_hashes hashes = rbl_world_hashes(world);
        list_add(memory, &outcome->checkpoints,
                 (checkpoint){rbl_world_time(world), hashes.outcome, hashes.state});
    }
    if (step != steps) return;
    script_info info = script_describe(player_script(playing));
    record_expectations(memory, &outcome->expectations, &info);
    if (outcome->pin != PIN_NONE) record_end(memory, outcome, world);
}
