/// The results of a regression suite, as suite.json holds them.
///
/// Text may hold any bytes but NUL. Text that does not apply is NULL or empty: ask text_is_set. Paths of
/// pictures are relative to the output folder, which holds a copy of each and so stands alone.
#pragma once

#include "reports/run/checks.h"
#include "rubble/error.h"

#define SUITE_FILE "suite.json"

/// The colour distance that a pixel may move when another renderer drew its baseline. Between Mesa 22.3 and
/// 26.2 the project's pictures move by 0.0061 at most.
#define OTHER_RENDERER_THRESHOLD 0.01

typedef enum {
    SHOT_IDENTICAL,
    SHOT_WITHIN_TOLERANCE,
    SHOT_CHANGED,
    SHOT_RESIZED,
    SHOT_NEW,          ///< It has no baseline.
    SHOT_REMOVED,      ///< There is only a baseline: the scene no longer takes it.
    SHOT_UNREADABLE,   ///< Its baseline is no valid PNG: see `message`.
    SHOT_NOT_COMPARED, ///< The scene says `baseline = false`.
    SHOT_NOT_DRAWN,    ///< The suite ran with --no-render.
} shot_verdict;
extern const char *const shot_verdict_names[];

/// Whether a verdict fails its entry.
bool shot_verdict_fails(shot_verdict verdict);

typedef struct {
    const char *name;
    double time; ///< Simulated seconds.
    shot_verdict verdict;
    const char *message; ///< The verdict in words, with its counts. Always set.
    bool updated;        ///< --update made this picture the baseline. The verdict is against the old one.

    uint32_t width, height, baseline_width, baseline_height; ///< Zero where there is no such picture.
    uint64_t differing;                                      ///< Pixels that differ at all.
    uint64_t over_threshold;
    shot_tolerance tolerance;
    pixel_box_list regions;        ///< Around the changes.
    const char *baseline_renderer; ///< Set only if it is not the entry's `renderer`.

    const char *actual;
    const char *baseline, *diff; ///< Neither is kept for an identical picture.

    const char *approve; ///< The shell command that accepts this picture alone. Unset if there is none.
} suite_shot;

typedef enum {
    OUTCOME_SAME,
    OUTCOME_CHANGED,
    OUTCOME_NEW,        ///< It has no baseline.
    OUTCOME_REMOVED,    ///< As SHOT_REMOVED.
    OUTCOME_UNREADABLE, ///< Its baseline is no valid outcome.json.
    OUTCOME_NOT_PINNED, ///< The scene says `pin = "none"` and lost no expectation, or did not reach its end.
} outcome_verdict;
extern const char *const outcome_verdict_names[];

bool outcome_verdict_fails(outcome_verdict verdict);

/// One scene under one preset.
typedef struct {
    const char *scene; ///< Its name: "house_blast", or "walls/brick" below the folder that was searched.
    const char *file;  ///< Its Lua file, from the folder in which the suite ran.
    const char *preset;
    run_status status;   ///< After --update, what is left failing.
    const char *message; ///< Why it erred, or failed other than by the checks below. May have several lines.
    const char *error_file; ///< Where a script error points.
    uint32_t error_line;
    bool crashed;        ///< The error is our fault or the machine's.
    const char *printed; ///< What the scene printed, cut short if long.

    double wall_s, cpu_s;
    uint32_t frames;
    uint64_t outcome_hash;

    uint32_t expectation_count;           ///< All that ran.
    expectation_list failed_expectations; ///< In the order in which they ran.

    outcome_verdict outcome;
    text_list outcome_changes; ///< Sentences with no capital or full stop. Set whenever the verdict fails.
    change_lists outcome_lists;
    bool outcome_updated; ///< As a screenshot's `updated`.

    LIST(suite_shot) screenshots;
    const char *renderer, *baseline_renderer; ///< Versions.

    const char *approve; ///< The shell command that accepts its changes. Unset if there are none to accept.
    const char *refusal; ///< Why its changes may not take the place of the baselines that are there.
    text_list written;   ///< The baselines that --update wrote.
    text_list removed;   ///< The baselines of screenshots that are no longer taken, which --update removed.

    const char *folder;       ///< Of its files, within the output folder.
    source_file_list sources; ///< The scene's file and all that it read.
} suite_entry;

/// How many of its baselines --update wrote or removed.
size_t suite_entry_updates(const suite_entry *entry);

typedef struct {
    uint32_t entries, passed, failed, errors; ///< The first is the sum of the others.
    uint32_t updated;                         ///< Baseline files written or removed.
    uint32_t expectations;
    uint32_t screenshots, screenshots_not_drawn;
} suite_totals;

typedef struct {
    run_status status; ///< RUN_PASSED only if every entry passed and there are no `problems`.
    const char *rubble_version;
    const char *started; ///< "2025-01-31T12:00:00Z"
    double wall_s;
    uint32_t shard, shard_count; ///< From 1. A whole or merged suite is 1 of 1.
    uint64_t plan;               ///< Stands for the scenes and options, which shards must share.
    uint64_t run;                ///< Stands for the results, so that a command can name what was reviewed.
    const char *filter;
    const char *baselines; ///< The folder that --baselines named. Unset if they are beside the scenes.
    uint64_t seal;         ///< Ties `baselines` to the output folder that this machine wrote.
    bool rendered;         ///< False with --no-render.
    bool exact;            ///< With --exact, another renderer gets no tolerance.
    suite_totals totals;
    text_list problems;  ///< Sentences on what fails the suite as a whole, such as a missing shard.
    text_list notes;     ///< Sentences on what fails nothing, but bears on what the verdict is worth.
    const char *approve; ///< The shell command that accepts every change. Unset if there are none.

    LIST(suite_entry) entries;     ///< By scene, then in the order of its presets.
    text_list dead_baselines;      ///< Files that no scene uses, from the folder in which the suite ran.
    bool pruned;                   ///< They have been removed.
    text_list unclaimed_baselines; ///< Folders that no scene of the suite uses, and that name no other.
    text_list libraries;           ///< Lua files that were not taken for scenes.
    text_list files;               ///< All else that was written into the output folder.
} suite_record;

extern const struct json_format suite_format, suite_entry_format;

/// Works out `totals` and `status` from the entries and problems.
void suite_add_up(suite_record *suite);

/// What the record points to lives in `memory`.
bool suite_read(pool *memory, const char *path, suite_record *suite, rbl_error *error);

bool suite_write(const char *path, const suite_record *suite, rbl_error *error);
