/// A baseline's outcome.json: what became of a scene under one preset, small enough to read in a diff.
#pragma once

#include "reports/run/checks.h"
#include "rubble/error.h"

#define OUTCOME_FILE "outcome.json"

/// A longer list of parts is left out of a baseline, to keep it small.
enum { OUTCOME_MAX_LINES = 500 };

/// How much a baseline holds. Each holds all that the next does.
typedef enum { PIN_HASHES, PIN_COUNTS, PIN_NONE } outcome_pin;
extern const char *const outcome_pin_names[];

/// Hashes after the actions of one moment.
typedef struct {
    double time; ///< Seconds.
    uint64_t outcome, state;
} checkpoint;

typedef struct {
    const char *screenshot, *renderer;
} drawn_by;

/// Expectations that have one label but for its numbers. Lines are left out, since edits move them.
typedef struct {
    const char *label; ///< With "#" for each number.
    uint32_t places;   ///< In the code, however often each ran.
} expectation_tally;
typedef LIST(expectation_tally) expectation_tallies;

typedef struct {
    outcome_pin pin;
    const char *renderer; ///< The version that drew the screenshots beside the file. Empty if there are none.
    LIST(drawn_by) other_renderers;   ///< The screenshots that an earlier renderer drew, and an update kept.
    expectation_tallies expectations; ///< Those that ran, by label.

    // Whose baselines these are, and how they were recorded:
    text_list scenes;   ///< Files, from the folder of this one. None if that is beside the one scene.
    text_list options;  ///< Those that change a result, such as "--seed 3".
    text_list includes; ///< The --include folders that the scene read from.
    bool listed_preset; ///< The scene runs under it without --preset. Version 1 did not say.

    // Unless the pin is PIN_NONE:
    named_numbers counts; ///< At the end.

    // With PIN_HASHES only:
    uint64_t seed;
    uint32_t hash_version;        ///< The RBL_HASH_VERSION of the checkpoints. The first, 1, is not written.
    text_list broken, loose;      ///< Paths of parts, at the end, with runs joined: "house/wall/1-4,7".
    LIST(checkpoint) checkpoints; ///< In order, from time 0 to the end.
} outcome_record;

/// The version that drew one of the screenshots beside the file. Unset if it is not known.
const char *outcome_renderer_of(const outcome_record *outcome, const char *screenshot);

/// Joins the paths of parts that differ only in their index into the form that `broken` and `loose` have.
text_list outcome_join_paths(pool *memory, const text_list *paths);

/// Errors name the file. What the record points to lives in `memory`.
bool outcome_read(pool *memory, const char *path, outcome_record *outcome, rbl_error *error);

bool outcome_write(const char *path, const outcome_record *outcome, rbl_error *error);

/// What changed, as sentences with no capital or full stop, such as "first differs between 0.50 s and
/// 0.75 s" and "3 more parts broke: north_wall/12, ...". None if they agree. The renderer, the way of
/// recording and new expectations are no change. `lists`, unless NULL, gets each list that a sentence cuts.
text_list outcome_differences(pool *memory, const outcome_record *before, const outcome_record *after,
                              change_lists *lists);

/// Sentences on the expectations of `before` that `after` lacks. Both are sorted by label.
text_list outcome_lost_expectations(pool *memory, const expectation_tallies *before,
                                    const expectation_tallies *after);
