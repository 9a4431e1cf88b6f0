#include "cli/triage/inputs.h"

#include "cli/file_kind.h"
#include "cli/files.h"
#include "cli/run_record.h"
#include "cli/terminal.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool keep_standard_input(void) {
    if (lseek(STDIN_FILENO, 0, SEEK_CUR) == 0)
        return true;
    FILE *copy = tmpfile();
    char block[1 << 16];
    ssize_t length = copy ? 1 : -1;
    while (length > 0 && (length = read(STDIN_FILENO, block, sizeof block)) > 0)
        length = fwrite(block, 1, (size_t)length, copy) == (size_t)length ? length : -1;
    bool kept = length == 0 && fflush(copy) == 0 && dup2(fileno(copy), STDIN_FILENO) >= 0 &&
                lseek(STDIN_FILENO, 0, SEEK_SET) == 0;
    if (!kept)
        inform("cannot copy standard input to a temporary file: %s", strerror(errno));
    if (copy)
        fclose(copy);
    return kept;
}

/* Whether it is anything but a run record, or one of the logs and reports that go with results. */
static int may_be_input(const struct dirent *entry) {
    const char *name = entry->d_name;
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !ends_with(name, RUN_RECORD_SUFFIX) &&
           !ends_with(name, ".html") && !ends_with(name, ".xml") &&
           !(ends_with(name, ".out") &&
             (strncmp(name, "share-", strlen("share-")) == 0 || strcmp(name, "summary.out") == 0));
}

/* Takes the files of a folder if they are all result files, as in that of linsweep-slurm. */
static bool add_results_in(const char *folder, TriageInputs *inputs) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, may_be_input, alphasort);
    size_t before = inputs->results.paths.count;
    bool ok = true, are_results = true;
    for (int i = 0; i < count; i++) {
        if (ok && are_results) {
            const char *path = arena_format(&inputs->arena, "%s%s%s", folder,
                                            ends_with(folder, "/") ? "" : "/", entries[i]->d_name);
            ok = path && ARRAY_PUSH(inputs->results.paths, path);
            are_results = ok && is_result_file(path);
        }
        free(entries[i]);
    }
    free((void *)entries);
    if (!are_results)
        inputs->results.paths.count = before;
    return ok;
}

static bool add_input(const char *path, TriageInputs *inputs) {
    size_t results = inputs->results.paths.count;
    bool is_result = ends_with(path, RUN_RECORD_SUFFIX)
                         ? file_kind(path) == FILE_RUN_RECORD
                         : is_result_file(strcmp(path, "-") == 0 ? "/dev/stdin" : path);
    if (is_result)
        return ARRAY_PUSH(inputs->results.paths, path);
    return (!is_folder(path) || add_results_in(path, inputs)) &&
           (inputs->results.paths.count > results || ARRAY_PUSH(inputs->histories.paths, path));
}

bool sort_inputs(const Arguments *arguments, TriageInputs *inputs) {
    *inputs = (TriageInputs){.histories = {.command = arguments->command}};
    memcpy((void *)inputs->histories.values, (const void *)arguments->values, sizeof arguments->values);
    inputs->results = inputs->histories;
    for (size_t i = 0; i < arguments->paths.count; i++) {
        const char *path = arguments->paths.items[i];
        if (strcmp(path, "-") == 0 && !keep_standard_input())
            return false;
        if (!add_input(path, inputs))
            return complain_of_memory();
    }
    static const OptionId for_checking[] = {OPTION_OUTPUT, OPTION_RESUME, OPTION_SHARD, OPTION_FAIL_FAST};
    for (size_t i = 0; i < LENGTH(for_checking); i++)
        if (arguments->values[for_checking[i]] && inputs->results.paths.count)
            return complain("--%s is for histories, and %s has results", option_table[for_checking[i]].name,
                            inputs->results.paths.items[0]);
    return true;
}

void inputs_free(TriageInputs *inputs) {
    arguments_free(&inputs->histories);
    arguments_free(&inputs->results);
    arena_free(&inputs->arena);
}
