#include "reports/timing/formats/thinning.h"

/// About a screen's width, however many curves there are.
enum { LEAST_LIMIT = 1000 };

static size_t frames_kept(const bench_record *record, size_t limit) {
    size_t kept = record->baseline ? frames_kept(record->baseline, limit) : 0;
    list_each (result, &record->results) kept += result->curve.frames < limit ? result->curve.frames : limit;
    return kept;
}

size_t thinning_limit(const bench_record *record, size_t total) {
    size_t low = LEAST_LIMIT, high = total;
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (frames_kept(record, middle) <= total)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

thinned_curve thinning_apply(pool *memory, const bench_curve *curve, size_t limit) {
    thinned_curve thinned = {.stride = curve->frames ? (curve->frames + limit - 1) / limit : 1};
    size_t next_marker = 0;
    for (size_t from = 0; from < curve->frames; from += thinned.stride) {
        size_t to = from + thinned.stride < curve->frames ? from + thinned.stride : curve->frames,
               slowest = from;
        for (size_t frame = from; frame < to; frame++)
            if (curve->min_ms[frame] > curve->min_ms[slowest]) slowest = frame;
        list_add(memory, &thinned.frames, slowest);

        const bench_marker *markers = curve->markers.items, *kept = NULL;
        for (; next_marker < curve->markers.count && markers[next_marker].frame <= to; next_marker++)
            if (!kept || markers[next_marker].frame == slowest + 1) kept = &markers[next_marker];
        if (kept) list_add(memory, &thinned.markers, *kept);
    }
    return thinned;
}
