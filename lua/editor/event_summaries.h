/// When each type of event is logged, for editors and the manual.
#pragma once

#include "rubble/events.h"

const char *event_summary(rbl_event_type type);
