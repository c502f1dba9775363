#include "lua/sandbox/deadline.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lua/bindings/binding.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/limits.h"

enum { INSTRUCTIONS_BETWEEN_CHECKS = 1000 };

#define LONGEST_WAIT_S 1e9

static void check_deadline(lua_State *L, lua_Debug *frame) {
    (void)frame;
    const script *self = script_of(L);
    limits_check(L);
    if (self->deadline.has_passed)
        raise_over_limit(L, "the scene passed the time limit of %g s (see --timeout)", self->def->timeout_s);
}

static void on_timer(int number, siginfo_t *signal, void *context) {
    (void)number, (void)context;
    if (signal->si_code != SI_TIMER) return;
    script *self = signal->si_value.sival_ptr;
    self->deadline.has_passed = true;
    lua_sethook(self->lua, check_deadline, LUA_MASKCOUNT, 1); // The one Lua call that a handler may make.
}

/// The signal cannot tell which coroutine is running, so each has a hook from the start.
static int create_hooked(lua_State *L) {
    int results = call_original(L);
    bool is_wrapped = lua_isfunction(L, -1);
    if (is_wrapped) lua_getupvalue(L, -1, 1);
    lua_sethook(lua_tothread(L, -1), check_deadline, LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_CHECKS);
    lua_pop(L, is_wrapped);
    return results;
}

static bool set_timer(script *self, double seconds) {
    struct sigaction action = {.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMIN, .sigev_value.sival_ptr = self};
    event._sigev_un._tid = gettid();
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGRTMIN);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    if (sigaction(SIGRTMIN, &action, NULL) != 0 ||
        timer_create(CLOCK_MONOTONIC, &event, &self->deadline.timer) != 0)
        return false;
    self->deadline.is_set = true;
    struct itimerspec wait = {.it_value = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}};
    return timer_settime(self->deadline.timer, 0, &wait, NULL) == 0;
}

void deadline_open(lua_State *L) {
    script *self = script_of(L);
    replace_original(L, "coroutine", "create", create_hooked);
    replace_original(L, "coroutine", "wrap", create_hooked);
    if (!(self->def->timeout_s > 0) || set_timer(self, fmin(self->def->timeout_s, LONGEST_WAIT_S))) return;
    rbl_error error;
    rbl_fail(&error, RBL_FAULT, "cannot set the time limit: %s", strerror(errno));
    raise_error(L, &error);
}

void deadline_close(script *self) {
    if (self->deadline.is_set) timer_delete(self->deadline.timer);
}
