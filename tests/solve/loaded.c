#include "loaded.h"

#include "api/checker.h"
#include "explain/fetch.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static linsweep_checker *make_checker(const char *settings) {
    linsweep_options *options = linsweep_options_new();
    linsweep_checker *checker;
    linsweep_error error;
    char *words = strdup(settings), *rest;
    assert_int_equal(linsweep_options_set(options, "device", "host", NULL), LINSWEEP_OK);
    for (char *name = strtok_r(words, " ", &rest); name; name = strtok_r(NULL, " ", &rest))
        if (linsweep_options_set(options, name, strtok_r(NULL, " ", &rest), &error) != LINSWEEP_OK)
            fail_msg("%s", error.message);
    if (linsweep_checker_new(options, &checker, &error) != LINSWEEP_OK)
        fail_msg("%s", error.message);
    free(words);
    linsweep_options_free(options);
    return checker;
}

static void read_text(Loaded *loaded, const char *text) {
    char path[] = P_tmpdir "/linsweep-history-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    close(file);
    linsweep_status status = fetch_history(checker_options(loaded->checker), (const char *[]){path}, 1,
                                           checker_stop(loaded->checker), &loaded->batch, &loaded->error);
    unlink(path);
    assert_int_equal(status, LINSWEEP_OK);
    if (loaded->batch.histories.items->error)
        fail_msg("%s", loaded->batch.histories.items->error);
}

void load(Loaded *loaded, const char *settings, const char *text) {
    *loaded = (Loaded){.checker = make_checker(settings)};
    read_text(loaded, text);
    Rechecker *rechecker = &loaded->rechecker;
    *rechecker = (Rechecker){.solver = checker_solver(loaded->checker),
                             .values = loaded->batch.values,
                             .history = loaded->batch.histories.items,
                             .error = &loaded->error};
    assert_int_equal(rules_make(checker_model(loaded->checker), checker_options(loaded->checker),
                                rechecker->values, &rechecker->rules, NULL),
                     LINSWEEP_OK);
    assert_int_equal(task_list_make(&rechecker->rules, rechecker->history, &loaded->task_list), LINSWEEP_OK);
    loaded->task = task_at(&loaded->task_list, 0);
    rechecker->objects = loaded->task.objects;
    rechecker->object_count = loaded->task.object_count;
}

void unload(Loaded *loaded) {
    task_free(&loaded->task);
    task_list_free(&loaded->task_list);
    batch_free(&loaded->batch);
    linsweep_checker_free(loaded->checker);
}
