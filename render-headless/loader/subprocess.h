/// The one way in which Rubble starts a process and waits for it.
#pragma once

#include <sys/wait.h>

#include "rubble/error.h"

/// The exit status of a child that could not start its program, as a shell gives it.
enum { EXIT_CANNOT_RUN = 127 };

/// Like fork, but the child blocks no signal, and is killed if the calling thread ends. Gives -1 on failure.
pid_t subprocess_fork(rbl_error *error);

/// Waits until the child has ended, and gives its wait status.
int subprocess_wait(pid_t child);

typedef struct {
    bool succeeded;              ///< It exited with status 0.
    char line[RBL_MESSAGE_SIZE]; ///< The first of its output, or why it did not start, or what killed it.
} subprocess_answer;

/// Runs a program to its end. `words` are its path, its arguments and NULL. SIGALRM ends it after
/// `timeout_s`, unless that is 0. Its stderr counts as output if `with_errors`, and is otherwise dropped.
subprocess_answer subprocess_ask(const char *const *words, unsigned timeout_s, bool with_errors);
