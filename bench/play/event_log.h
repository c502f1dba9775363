/// events.jsonl: an event or an action to a line.
#pragma once

#include <stdio.h>

#include "lua/script.h"

#define EVENT_LOG_FILE "events.jsonl"

/// The `type` of an action's line.
#define EVENT_LOG_ACTION "action"

/// The `type` of the first line, which gives the seed and says that the log holds every event.
#define EVENT_LOG_START "start"

void event_log_write_start(FILE *stream, const rbl_world *world);

/// Whether each field of a logged line is as it would be written for this event. Unknown ones are passed
/// over.
bool event_log_matches(const char *line, const rbl_world *world, const rbl_event *event);

void event_log_write(FILE *stream, const rbl_world *world, const rbl_event *event);
void event_log_write_action(FILE *stream, const rbl_world *world, const script_deed *deed);
