/// A scene's `budget{work=}`, judged from one run. Work is counted, so it needs no benchmark.
#pragma once

#include "lua/script.h"
#include "reports/run/result.h"

/// The work of each frame that has been played, as frames.csv has it.
typedef LIST(uint64_t) frame_work;

/// Fails `result` with an expectation, at the line of the budget, for each one that the run is over. The
/// scene must have reached its end under `preset`.
void work_budgets_judge(pool *memory, const script *scene, const char *preset, const frame_work *work,
                        run_result *result);
