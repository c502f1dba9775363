#include "cli/output/progress.h"

#include <string.h>

#include "bench/process/clock.h"
#include "bench/service/jobs/job_progress.h"
#include "cli/output/terminal.h"

enum { BAR_CELLS = 24, LONGEST_LABEL = 28, NARROWEST_TERMINAL = 76, MINUTE_S = 60 };

/// Work that is over sooner shows no bar, and an estimate made sooner would be a guess.
static const double BAR_AFTER_S = 0.2, ESTIMATE_AFTER_S = 2;

/// Where stderr is a log and not a terminal, long work says this often how it is getting on.
static const double LOG_INTERVAL_S = 15;

static double started_s; ///< 0 while nothing is in progress.
static double logged_s;  ///< Since the start.

static void print_time_left(double elapsed_s, double fraction) {
    if (elapsed_s < ESTIMATE_AFTER_S || fraction <= 0) return;
    double left_s = elapsed_s * (1 - fraction) / fraction;
    bool is_long = left_s > 2 * MINUTE_S;
    terminal_print(stderr, STYLE_FAINT, "  %.0f %s left", is_long ? left_s / MINUTE_S : left_s,
                   is_long ? "min" : "s");
}

void progress_wipe(void) {
    if (terminal_width(stderr)) fputs("\r\033[K", stderr);
    fflush(stderr);
}

static void show_progress(const char *label, double fraction) {
    if (job_progress_send(label, fraction)) return;
    if (!label) {
        started_s = logged_s = 0;
        progress_wipe();
        return;
    }
    if (started_s == 0) started_s = clock_seconds();
    double elapsed_s = clock_seconds() - started_s;
    int width = terminal_width(stderr);
    if (!width && elapsed_s > logged_s + LOG_INTERVAL_S) {
        logged_s = elapsed_s;
        terminal_print(stderr, STYLE_PLAIN, "%s: %d%%", label, (int)(fraction * 100));
        print_time_left(elapsed_s, fraction);
        fputc('\n', stderr);
    }
    if (!width || elapsed_s < BAR_AFTER_S) return;

    fflush(stdout);
    fputc('\r', stderr);
    if (width >= NARROWEST_TERMINAL) {
        terminal_print(stderr, STYLE_PLAIN, "%.*s [", LONGEST_LABEL, label);
        for (int cell = 0; cell < BAR_CELLS; cell++)
            fputc(cell + 1 <= fraction * BAR_CELLS ? '#' : '.', stderr);
        fputs("] ", stderr);
    }
    fprintf(stderr, "%3d%%", (int)(fraction * 100));
    print_time_left(elapsed_s, fraction);
    fputs("\033[K", stderr);
    fflush(stderr);
}

static void show_notice(const char *message) {
    progress_wipe();
    terminal_print(stderr, STYLE_NOTICE, "%s\n", message);
}

const observer progress_observer = {show_progress, show_notice};
