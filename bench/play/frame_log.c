#include "bench/play/frame_log.h"

#define AT(member) offsetof(frame_record, member)

csv_columns frame_log_columns(pool *memory) {
    csv_columns columns = {0};
    list_add(memory, &columns, (csv_column){"frame", COLUMN_COUNT, AT(frame)});
    list_add(memory, &columns, (csv_column){"time_s", COLUMN_MEASURE, AT(time_s)});
    list_add(memory, &columns, (csv_column){"sim_ms", COLUMN_MEASURE, AT(profile.wall_ms)});
    list_add(memory, &columns, (csv_column){"sim_cpu_ms", COLUMN_MEASURE, AT(profile.cpu_ms)});
    for (size_t phase = 0; phase < RBL_PHASE_COUNT; phase++)
        list_add(memory, &columns,
                 (csv_column){pool_format(memory, "%s_ms", rbl_phase_names[phase]), COLUMN_MEASURE,
                              AT(profile.phase_ms) + phase * sizeof(double)});
    list_add(memory, &columns, (csv_column){"script_ms", COLUMN_MEASURE, AT(script_ms)});
    list_add(memory, &columns, (csv_column){"render_ms", COLUMN_MEASURE, AT(render_ms)});
    list_add(memory, &columns, (csv_column){"waited_us", COLUMN_LARGE_COUNT, AT(waited_us)});
    list_add(memory, &columns, (csv_column){"work", COLUMN_LARGE_COUNT, AT(profile.work)});
    list_add(memory, &columns,
             (csv_column){"break_work", COLUMN_LARGE_COUNT, AT(profile.phase_work[RBL_PHASE_BREAK])});
    for (const rbl_stat *stat = rbl_stat_table; stat->name; stat++)
        list_add(memory, &columns,
                 (csv_column){stat->name, stat->is_count ? COLUMN_COUNT : COLUMN_MEASURE,
                              AT(stats) + stat->offset});
    return columns;
}
