#include "reports/timing/worst_frames.h"

#include <stdlib.h>
#include <string.h>

enum { WORST_FRAMES = 5 };

/// A phase is taken to have been idle when it took less than this share of what it takes in the slow frame.
static const double IDLE_SHARE = 0.05;

/// Phases that work long after the event which fed them. Any other is busy with its own frame's events.
static const struct {
    const char *phase, *event;
} lasting_work[] = {
    {"break", "fracture"},  {"debris", "fracture"}, {"particles", "fracture"},
    {"render", "fracture"}, {"bodies", "detach"},   {0},
};

/// In a cell such as "blast hit*12 fracture".
static double count_events(const char *cell, const char *event) {
    size_t length = strlen(event);
    for (; *cell; cell += strcspn(cell, " "), cell += strspn(cell, " "))
        if (strcspn(cell, "* ") == length && memcmp(cell, event, length) == 0)
            return cell[length] == '*' ? strtod(cell + length + 1, NULL) : 1;
    return 0;
}

/// The frame with the most of an event, from the one that woke the phase up to the slow one.
static const bench_marker *find_feeder(const bench_curve *curve, const bench_phase *phase, const char *event,
                                       uint32_t frame) {
    uint32_t busy_from = frame;
    while (busy_from > 1 && phase->ms[busy_from - 2] > IDLE_SHARE * phase->ms[frame - 1]) busy_from--;
    const bench_marker *feeder = NULL;
    double most = 0;
    list_each (marker, &curve->markers) {
        if (marker->frame > frame) break;
        double count = count_events(marker->events, event);
        if (count > most || (count > 0 && marker->frame <= busy_from)) {
            feeder = marker;
            most = count;
        }
    }
    return feeder;
}

static const bench_marker *find_cause(const bench_curve *curve, const bench_phase *phase, uint32_t frame) {
    for (size_t i = 0; phase && lasting_work[i].phase; i++) {
        if (strcmp(lasting_work[i].phase, phase->name) != 0) continue;
        const bench_marker *feeder = find_feeder(curve, phase, lasting_work[i].event, frame);
        if (feeder) return feeder;
    }
    list_each (marker, &curve->markers)
        if (marker->frame == frame) return marker;
    return NULL;
}

static bench_spike explain(const bench_curve *curve, size_t index) {
    const bench_phase *largest = NULL;
    list_each (phase, &curve->phases)
        if (phase->ms[index] > (largest ? largest->ms[index] : 0)) largest = phase;
    uint32_t frame = (uint32_t)index + 1;
    const bench_marker *cause = find_cause(curve, largest, frame);
    return (bench_spike){.frame = frame,
                         .time_s = curve->time_s[index],
                         .ms = curve->min_ms[index],
                         .slowest_ms = curve->max_ms[index],
                         .phase = largest ? largest->name : "",
                         .cause_frame = cause ? cause->frame : 0,
                         .cause = cause ? cause->events : ""};
}

void worst_frames_find(pool *memory, const bench_curve *curve, size_t first, size_t end, bench_span *span) {
    size_t worst[WORST_FRAMES + 1], count = 0;
    for (size_t i = first; i < end; i++) {
        size_t place = count;
        for (; place > 0 && curve->min_ms[i] > curve->min_ms[worst[place - 1]]; place--)
            worst[place] = worst[place - 1];
        worst[place] = i;
        count += count < WORST_FRAMES;
    }
    for (size_t i = 0; i < count; i++) list_add(memory, &span->worst_frames, explain(curve, worst[i]));
}
