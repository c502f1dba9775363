/// What went wrong with a scene, in the words that summary.md, junit.xml and annotations share.
#pragma once

#include "reports/suite/suite.h"

typedef struct {
    const char *kind; ///< "error", "expectation", "outcome", "screenshot" or "scene".
    const char *text; ///< Stands on its own, with no capital or full stop. May have several lines.
    const char *file; ///< The nearest place in the scene's source.
    uint32_t line;    ///< 0 if none is known.
} finding;
typedef LIST(finding) finding_list;

/// Causes come before their effects. Empty only for an entry that passed.
finding_list findings_of(pool *memory, const suite_entry *entry);

/// Adds to the suite's `notes` which pictures got a tolerance for their renderer, and which baselines are
/// unclaimed.
void findings_add_notes(pool *memory, suite_record *suite);

/// Text that XML and Markdown can hold: valid UTF-8, with "\x1b" and the like for every control character but
/// newline and tab. NULL gives "".
const char *findings_printable(pool *memory, const char *text);
