#include "lua/bindings/scene/timeline.h"

#include <string.h>

#include "lua/bindings/acting/replay.h"
#include "lua/bindings/asking/events.h"
#include "lua/bindings/binding.h"
#include "lua/sandbox/errors.h"

/// So many rounds of callbacks that each schedule another for the same moment are taken for an endless loop.
enum { LONGEST_CHAIN = 1000 };

typedef enum { PHASE_ACT, PHASE_OBSERVE } phase;

struct timeline_entry {
    uint32_t step;
    phase phase;
    uint64_t order;       ///< Of declaration.
    double time;          ///< Seconds. Of something that repeats, when it was declared.
    double period;        ///< Seconds, or 0 for something that happens once.
    uint32_t calls;       ///< Of something that repeats, so far.
    int value;            ///< In the registry: the callback, or the request for `run`.
    action_function *run; ///< NULL for a callback.
    script_place place;
};

static bool is_before(const timeline_entry *a, const timeline_entry *b) {
    if (a->step != b->step) return a->step < b->step;
    return a->phase != b->phase ? a->phase < b->phase : a->order < b->order;
}

static void heap_insert(timeline_entry *heap, size_t count, timeline_entry entry) {
    size_t hole = count;
    for (; hole > 0 && is_before(&entry, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = entry;
}

static timeline_entry heap_take_first(timeline_entry *heap, size_t count) {
    timeline_entry first = heap[0], last = heap[--count];
    size_t hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        if (child + 1 < count && is_before(&heap[child + 1], &heap[child])) child++;
        if (!is_before(&heap[child], &last)) break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return first;
}

static double rate_of(const script *self) { return rbl_world_rules(self->world)->rate; }

/// Sets the step at which an entry is next due. False if it repeats, and is not due again.
static bool settle_step(lua_State *L, timeline_entry *entry) {
    const script *self = script_of(L);
    double now = rbl_world_steps(self->world);
    double step = floor((entry->time + entry->period * (entry->calls + 1)) * rate_of(self) + 0.5);
    if (entry->period > 0) {
        step = fmax(step, now + 1);
        if (step > self->steps) return false;
    } else if (step < now) {
        raise_bad_input(L, "time %g is in the past: it is now %g", entry->time, now / rate_of(self));
    } else if (step > self->steps) {
        raise_bad_input(L, "time %g is past the scene's duration of %g", entry->time, self->duration);
    }
    entry->step = (uint32_t)step;
    return true;
}

static void enqueue(lua_State *L, timeline_entry entry) {
    script *self = script_of(L);
    LIST_PUSH(L, self->timeline, entry);
    if (!self->loading) heap_insert(self->timeline.items, self->timeline.count - 1, entry);
}

/// Completes an entry for the value on top of the stack, which it pops.
static timeline_entry declare(lua_State *L, timeline_entry entry) {
    script *self = script_of(L);
    self->is_scene = true;
    entry.order = self->entries_declared++;
    entry.place = place_of_caller(L);
    entry.value = luaL_ref(L, LUA_REGISTRYINDEX);
    return entry;
}

static void schedule(lua_State *L, timeline_entry entry) {
    if (script_of(L)->loading || settle_step(L, &entry)) enqueue(L, declare(L, entry));
}

int timeline_act(lua_State *L, action_time time, action_function *run, const void *request, size_t size) {
    if (!time.is_given) return run(L, request);
    memcpy(push_scratch(L, 1, size), request, size);
    schedule(L, (timeline_entry){.time = time.seconds, .run = run});
    return 0;
}

void timeline_observe(lua_State *L, action_time time, action_function *run, const void *request,
                      size_t size) {
    double seconds = time.is_given ? time.seconds : rbl_world_time(script_of(L)->world);
    memcpy(push_scratch(L, 1, size), request, size);
    schedule(L, (timeline_entry){.phase = PHASE_OBSERVE, .time = seconds, .run = run});
}

void timeline_start(lua_State *L) {
    script *self = script_of(L);
    size_t kept = 0;
    for (size_t i = 0; i < self->timeline.count; i++) {
        timeline_entry entry = self->timeline.items[i];
        self->running = entry.place;
        if (settle_step(L, &entry)) heap_insert(self->timeline.items, kept++, entry);
    }
    self->timeline.count = kept;
    replay_check(L);
}

static void run_entry(lua_State *L, const timeline_entry *entry) {
    int top = lua_gettop(L);
    script_of(L)->running = entry->place;
    lua_rawgeti(L, LUA_REGISTRYINDEX, entry->value);
    if (entry->run)
        entry->run(L, lua_touserdata(L, -1));
    else
        lua_call(L, 0, 0);
    lua_settop(L, top);
}

/// Runs what is due now, up to and including a phase.
static void run_due(lua_State *L, phase last) {
    script *self = script_of(L);
    uint64_t end_of_round = self->entries_declared;
    for (int rounds = 0; self->timeline.count > 0;) {
        const timeline_entry *first = &self->timeline.items[0];
        if (first->step > rbl_world_steps(self->world) || first->phase > last) return;
        timeline_entry entry = heap_take_first(self->timeline.items, self->timeline.count--);
        if (entry.order >= end_of_round) {
            end_of_round = self->entries_declared;
            self->running = entry.place;
            if (++rounds > LONGEST_CHAIN)
                raise_over_limit(L, "callbacks scheduled one another %d times over for the same moment",
                                 LONGEST_CHAIN);
        }
        run_entry(L, &entry);
        entry.calls++;
        if (entry.period > 0 && settle_step(L, &entry))
            enqueue(L, entry);
        else
            luaL_unref(L, LUA_REGISTRYINDEX, entry.value);
    }
}

static void settle_moment(lua_State *L) {
    run_due(L, PHASE_ACT);
    events_deliver(L);
    if (replay_catch_up(L, false)) events_deliver(L);
    run_due(L, PHASE_OBSERVE);
}

void timeline_play_moment(lua_State *L) {
    events_deliver(L);
    settle_moment(L);
}

void timeline_finish(lua_State *L) {
    script *self = script_of(L);
    self->finishing = true;
    for (size_t i = 0; i < self->finishers.count; i++) {
        timeline_entry entry = self->finishers.items[i];
        run_entry(L, &entry);
        settle_moment(L);
    }
    replay_catch_up(L, true);
}

/// Checks that the last argument, at `index`, is a function.
static void check_callback(lua_State *L, int index) {
    if (!lua_isfunction(L, index)) raise_wrong_value(L, index, "the callback", "a function");
    binding_limit_arguments(L, index);
}

static int call_at(lua_State *L) {
    timeline_entry entry = {0};
    option_read(L, 1, &(option){.name = "time", .type = OPTION_DOUBLE, .max = INFINITY}, &entry.time);
    check_callback(L, 2);
    schedule(L, entry);
    return 0;
}

static int call_every(lua_State *L) {
    timeline_entry entry = {.time = rbl_world_time(script_of(L)->world)};
    option_read(L, 1, &(option){.name = "seconds", .type = OPTION_DOUBLE, .positive = true}, &entry.period);
    check_callback(L, 2);
    schedule(L, entry);
    return 0;
}

static int call_finish(lua_State *L) {
    check_callback(L, 1);
    timeline_entry entry = declare(L, (timeline_entry){0});
    LIST_PUSH(L, script_of(L)->finishers, entry);
    return 0;
}

static int call_now(lua_State *L) {
    binding_limit_arguments(L, 0);
    lua_pushnumber(L, rbl_world_time(script_of(L)->world));
    return 1;
}

const binding timeline_calls[] = {
    {"at", call_at, .summary = "Calls a function at a time.", .takes = "time: number, callback: fun()"},
    {"every", call_every, .summary = "Calls a function each time that so many seconds have passed.",
     .takes = "seconds: number, callback: fun()"},
    {"finish", call_finish, .summary = "Calls a function after the last step.", .takes = "callback: fun()"},
    {"now", call_now, .summary = "The simulated time, in seconds.", .gives = "number"},
    {0},
};
