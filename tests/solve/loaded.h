/* A history's first task, with all that the solver and the shrinker need, so that a test can forge its
 * decision or its witness. */
#ifndef TESTS_SOLVE_LOADED_H
#define TESTS_SOLVE_LOADED_H

#include "explain/rechecker.h"
#include "explain/task_list.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    linsweep_checker *checker;
    Batch batch;
    TaskList task_list;
    Task task;
    Rechecker rechecker;
    linsweep_error error;
} Loaded;

/* `settings` are options and their values, all separated by spaces. `text` is the content of a file. */
void load(Loaded *loaded, const char *settings, const char *text);
void unload(Loaded *loaded);

/* One line of a file of intervals. */
#define OP(process, f, value, call, end, more)                                                               \
    "{\"process\":" #process ",\"f\":\"" #f "\",\"value\":" value ",\"call\":" #call                         \
    ",\"return\":" #end more "}\n"
#define FAILS ",\"type\":\"fail\""
#define ON(key) ",\"key\":" #key

#endif
