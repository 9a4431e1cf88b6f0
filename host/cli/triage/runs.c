#include "cli/triage/runs.h"

#include "base/shell.h"
#include "cli/files.h"
#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Beginning one ---- */

/* With the options that say how to check, and none of those that say what or where to. */
static FailureRun *begin_run(Failures *failures, const Arguments *arguments) {
    FailureRun run = {.arguments = {.command = FOR_TRIAGE}};
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (option_table[id].use != USE_PROGRAM && option_table[id].commands & FOR_EXPLAIN)
            run.arguments.values[id] = arguments->values[id];
    return ARRAY_PUSH(failures->runs, run) ? &failures->runs.items[failures->runs.count - 1] : NULL;
}

bool begin_own_run(Failures *failures, const Arguments *arguments) {
    FailureRun *run = begin_run(failures, arguments);
    bool ok = run != NULL;
    for (size_t i = 0; ok && i < arguments->paths.count; i++)
        ok = ARRAY_PUSH(run->arguments.paths, arguments->paths.items[i]);
    if (ok)
        run->is_own = true;
    return ok || complain_of_memory();
}

static char *keep_string(Failures *failures, const json_t *string) {
    return arena_copy(&failures->arena, json_string_value(string), json_string_length(string));
}

/* A record spells out the newlines between the uses of an option, and puts a digest after a model's file. */
static bool take_option(Failures *failures, FailureRun *run, OptionId id, const json_t *recorded) {
    char *value = keep_string(failures, recorded);
    if (!value)
        return false;
    for (char *at = value; option_table[id].adds_up && (at = strstr(at, "\\n"));) {
        *at++ = '\n';
        memmove(at, at + 1, strlen(at));
    }
    char *space = id == OPTION_MODEL && !ends_with(value, ".cl") ? strrchr(value, ' ') : NULL;
    if (space) {
        *space = '\0';
        run->model_digest = space + 1;
    }
    run->arguments.values[id] = value;
    return true;
}

/* The run's own directory, unless its first path is not there, or everything means the same here. */
static bool needs_directory(const FailureRun *run, const char *directory) {
    const Arguments *arguments = &run->arguments;
    bool is_relative = run->model_digest && *arguments->values[OPTION_MODEL] != '/';
    for (size_t i = 0; i < arguments->paths.count; i++)
        is_relative |= *arguments->paths.items[i] != '/';
    const char *first = arguments->paths.count ? arguments->paths.items[0] : ".";
    char here[PATH_MAX], there[2 * PATH_MAX];
    snprintf(there, sizeof there, "%s/%s", directory, *first == '/' ? "." : first);
    return (is_relative || !arguments->paths.count) && access(there, F_OK) == 0 &&
           getcwd(here, sizeof here) && strcmp(here, directory) != 0;
}

bool begin_recorded_run(Failures *failures, const RunRecord *record, const Arguments *arguments) {
    FailureRun *run = begin_run(failures, arguments);
    bool ok = run != NULL;
    for (OptionId id = 0; ok && id < OPTION_COUNT; id++) {
        const json_t *value = json_object_get(record->options, option_table[id].name);
        if (option_table[id].use == USE_RESULTS && option_table[id].commands & FOR_EXPLAIN &&
            json_is_string(value) && !run->arguments.values[id])
            ok = take_option(failures, run, id, value);
    }
    for (size_t i = 0; ok && i < json_array_size(record->paths); i++) {
        const json_t *path = json_array_get(record->paths, i);
        const char *copy = json_is_string(path) ? keep_string(failures, path) : "";
        ok = copy && ARRAY_PUSH(run->arguments.paths, copy);
    }
    if (ok && json_is_string(record->directory) &&
        needs_directory(run, json_string_value(record->directory))) {
        run->directory = keep_string(failures, record->directory);
        ok = run->directory != NULL;
    }
    return ok || complain_of_memory();
}

/* ---- Its histories ---- */

int enter_run(const FailureRun *run) {
    int here = open(".", O_PATH | O_CLOEXEC);
    if (here >= 0 && (!run->directory || chdir(run->directory) == 0))
        return here;
    inform("cannot enter %s: %s", run->directory ? run->directory : ".", strerror(errno));
    if (here >= 0)
        close(here);
    return -1;
}

bool leave_run(int directory) {
    bool left =
        fchdir(directory) == 0 || complain("cannot return to the current directory: %s", strerror(errno));
    close(directory);
    return left;
}

bool is_under_paths(const FailureRun *run, const char *name) {
    for (size_t i = 0; i < run->arguments.paths.count; i++) {
        const char *path = run->arguments.paths.items[i];
        size_t length = strlen(path);
        while (length && path[length - 1] == '/')
            length--;
        if (strncmp(name, path, length) == 0 && strchr("/#", name[length]))
            return true;
    }
    return false;
}

bool can_read_again(const FailureRun *run, const char *path) {
    struct stat status;
    if (strcmp(path, "-") == 0)
        return run->is_own && lseek(STDIN_FILENO, 0, SEEK_SET) == 0;
    return stat(path, &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

void add_history_path(Text *text, const FailedHistory *history) {
    if (history->pack)
        text_format(text, "%s#", history->pack);
    text_add(text, history->name);
}

/* ---- The command ---- */

static void add_option(Text *text, const Option *option, const char *value) {
    Text word = {0};
    for (const char *rest = value; rest;) {
        size_t length = option->adds_up ? strcspn(rest, "\n") : strlen(rest);
        text_clear(&word);
        text_append(&word, rest, length);
        text_format(text, " --%s%s", option->name, option->argument ? " " : "");
        if (option->argument)
            add_shell_word(text, text_string(&word));
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    text->failed |= word.failed;
    text_free(&word);
}

void add_command_start(Text *text, const FailureRun *run) {
    if (run->directory) {
        text_add(text, "cd ");
        add_shell_word(text, run->directory);
        text_add(text, " && ");
    }
    text_add(text, "linsweep explain");
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const Option *option = &option_table[id];
        const char *value = run->arguments.values[id];
        if (value && option->use == USE_RESULTS &&
            !(option->default_value && strcmp(value, option->default_value) == 0))
            add_option(text, option, value);
    }
}

static void add_paths(Text *text, const char *const *paths, size_t count) {
    bool looks_like_option = false;
    for (size_t i = 0; i < count; i++)
        looks_like_option |= paths[i][0] == '-' && paths[i][1];
    text_add(text, looks_like_option ? " --" : "");
    for (size_t i = 0; i < count; i++) {
        text_add(text, " ");
        add_shell_word(text, paths[i]);
    }
}

void add_command_end(Text *text, const Failures *failures, const FailedObject *object) {
    const FailedHistory *history = history_of(failures, object);
    const Arguments *arguments = &failures->runs.items[history->run].arguments;
    if (object->finding.key)
        add_option(text, &option_table[OPTION_KEY], object->finding.key);
    if (arguments->values[OPTION_MERGE] && arguments->paths.count) {
        add_paths(text, arguments->paths.items, arguments->paths.count);
        return;
    }
    Text path = {0};
    add_history_path(&path, history);
    add_paths(text, (const char *[]){text_string(&path)}, 1);
    text->failed |= path.failed;
    text_free(&path);
}
