/* The histories of one run are read in one pass, over only the files that hold them, and all others in those
 * files are skipped. A history is known by its name and its number of operations. */
#include "cli/triage/reread.h"

#include "base/container.h"
#include "base/index.h"
#include "cli/check.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "cli/triage/runs.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Failures *failures;
    const FailureRun *run;
    FailedHistory *first, *end; /* the run's */
    linsweep_checker *checker;  /* opened when it is first needed */

    /* The histories that are looked for. */
    Index names;
    ARRAY(uint32_t) first_named; /* by name: a history, counting from the run's first */
    ARRAY(uint32_t) next_named;  /* by history: the next of that name, or INDEX_MISSING */
    atomic_bool *is_found;       /* by name */
} Rereading;

typedef bool Wanted(const Rereading *rereading, const FailedHistory *history);

static bool want(Rereading *rereading, Wanted *is_wanted) {
    size_t count = (size_t)(rereading->end - rereading->first);
    index_clear(&rereading->names);
    bool ok = ARRAY_RESIZE(rereading->first_named, count) && ARRAY_RESIZE(rereading->next_named, count);
    for (uint32_t i = (uint32_t)count; ok && i-- > 0;) {
        if (!is_wanted(rereading, &rereading->first[i]))
            continue;
        size_t known = rereading->names.keys.count;
        uint32_t name = index_add(&rereading->names, name_digest(0, rereading->first[i].name));
        rereading->next_named.items[i] = name < known ? rereading->first_named.items[name] : INDEX_MISSING;
        rereading->first_named.items[name] = i;
    }
    return (ok && !rereading->names.failed) || complain_of_memory();
}

static bool model_is_unchanged(const FailureRun *run) {
    const char *model = run->arguments.values[OPTION_MODEL];
    uint64_t digest;
    linsweep_error error;
    return !run->model_digest || (succeeded(linsweep_model_digest(model, &digest, &error), &error) &&
                                  (digest == strtoull(run->model_digest, NULL, 16) ||
                                   complain("%s has changed since the histories were checked", model)));
}

/* What is wrong with the input or the options is only told, since the verdicts stand without this. */
static bool check_paths(Rereading *rereading, const char *const *paths, size_t count,
                        const linsweep_listener *listener) {
    if (!rereading->checker && model_is_unchanged(rereading->run))
        rereading->checker = checker_open(&rereading->run->arguments, true);
    linsweep_error error;
    linsweep_status status = rereading->checker
                                 ? linsweep_check_paths(rereading->checker, paths, count, listener, &error)
                                 : LINSWEEP_OK;
    return status == LINSWEEP_BAD_INPUT || finished(status, &error) || status != LINSWEEP_CANCELLED;
}

/* ---- Packs ---- */

static bool is_in_unknown_pack(const Rereading *rereading, const FailedHistory *history) {
    const Arguments *arguments = &rereading->run->arguments;
    return !history->pack && arguments->paths.count && !arguments->values[OPTION_MERGE] &&
           !is_under_paths(rereading->run, history->name);
}

static bool note_name(void *context, uint64_t ordinal, const char *history) {
    (void)ordinal;
    Rereading *rereading = context;
    uint32_t name = index_find(&rereading->names, name_digest(0, history));
    if (name != INDEX_MISSING)
        rereading->is_found[name] = true;
    return true;
}

/* Looks in one of the run's paths, unless that is its only one. */
static bool look_in(Rereading *rereading, const char *path) {
    size_t count = rereading->names.keys.count;
    bool is_only = rereading->run->arguments.paths.count == 1;
    if (!can_read_again(rereading->run, path))
        return true;
    rereading->is_found = calloc(count, sizeof *rereading->is_found);
    bool ok =
        (rereading->is_found || complain_of_memory()) &&
        (is_only || check_paths(rereading, &path, 1, &(linsweep_listener){rereading, .skip = note_name}));
    bool found_any = false;
    for (size_t name = 0; ok && name < count; name++) {
        if (!is_only && !rereading->is_found[name])
            continue;
        for (uint32_t i = rereading->first_named.items[name]; i != INDEX_MISSING;
             i = rereading->next_named.items[i])
            rereading->first[i].pack = path;
        found_any = true;
    }
    free((void *)rereading->is_found);
    return ok && (!found_any || want(rereading, is_in_unknown_pack));
}

static bool find_packs(Rereading *rereading) {
    const Arguments *arguments = &rereading->run->arguments;
    bool ok = want(rereading, is_in_unknown_pack);
    for (size_t i = 0; ok && i < arguments->paths.count && rereading->names.keys.count; i++)
        ok = look_in(rereading, arguments->paths.items[i]);
    return ok;
}

/* ---- Kinds ---- */

static bool lacks_kind(const Rereading *rereading, const FailedHistory *history) {
    for (uint32_t i = history->first; i < history->first + history->count; i++)
        if (!rereading->failures->objects.items[i].finding.kind)
            return true;
    return false;
}

static bool is_not_wanted(void *context, uint64_t ordinal, const char *history) {
    (void)ordinal;
    return index_find(&((Rereading *)context)->names, name_digest(0, history)) == INDEX_MISSING;
}

/* Both lists are in the order of the objects. They differ only if one run left some undecided. */
static bool take_findings(Failures *failures, const FailedHistory *history, const linsweep_result *result) {
    bool ok = true;
    for (size_t i = 0, next = 0; ok && i < history->count; i++) {
        FailedObject *object = &failures->objects.items[history->first + i];
        const char *key = object->finding.key ? object->finding.key : "";
        size_t at = next;
        while (at < result->invalid_count &&
               strcmp(result->invalid[at]->key ? result->invalid[at]->key : "", key) != 0)
            at++;
        if (at < result->invalid_count) {
            ok = failures_update(failures, object, result->invalid[at]);
            next = at + 1;
        }
    }
    return ok;
}

static bool take_result(void *context, const linsweep_result *result) {
    Rereading *rereading = context;
    uint32_t name = index_find(&rereading->names, name_digest(0, result->history));
    if (name == INDEX_MISSING || result->verdict != LINSWEEP_INVALID)
        return true;
    for (uint32_t i = rereading->first_named.items[name]; i != INDEX_MISSING;
         i = rereading->next_named.items[i]) {
        const FailedHistory *history = &rereading->first[i];
        if (history->operations == result->operations && lacks_kind(rereading, history))
            return take_findings(rereading->failures, history, result);
    }
    return true;
}

typedef struct {
    ARRAY(const char *) paths;
    Index seen;
} PathList;

static bool add_path(const Rereading *rereading, const char *path, PathList *list) {
    size_t known = list->seen.keys.count;
    return index_add(&list->seen, name_digest(0, path)) < known || !can_read_again(rereading->run, path) ||
           ARRAY_PUSH(list->paths, path);
}

/* A merged history needs all the run's paths. So does one whose name was not UTF-8, and is now no path. */
static bool list_files(const Rereading *rereading, PathList *list) {
    const Arguments *arguments = &rereading->run->arguments;
    bool ok = true, needs_all = arguments->values[OPTION_MERGE];
    for (const FailedHistory *history = rereading->first; history < rereading->end; history++)
        needs_all |= arguments->paths.count && !history->pack && strstr(history->name, "\\x");
    for (size_t i = 0; ok && needs_all && i < arguments->paths.count; i++)
        ok = add_path(rereading, arguments->paths.items[i], list);
    for (const FailedHistory *history = rereading->first; ok && !needs_all && history < rereading->end;
         history++) {
        if (!lacks_kind(rereading, history))
            continue;
        char *file = history->pack
                         ? NULL
                         : arena_copy(&rereading->failures->arena, history->name, strlen(history->name));
        if (file)
            file[container_length(file)] = '\0';
        ok = (file || history->pack) && add_path(rereading, file ? file : history->pack, list);
    }
    return (ok && !list->seen.failed) || complain_of_memory();
}

static bool find_kinds(Rereading *rereading) {
    PathList list = {0};
    linsweep_listener listener = {rereading, .result = take_result, .skip = is_not_wanted};
    bool ok = want(rereading, lacks_kind) && (!rereading->names.keys.count || list_files(rereading, &list)) &&
              (!list.paths.count || check_paths(rereading, list.paths.items, list.paths.count, &listener));
    ARRAY_FREE(list.paths);
    index_free(&list.seen);
    return ok;
}

static bool complete_run(Rereading *rereading) {
    int directory = enter_run(rereading->run);
    if (directory < 0)
        return true;
    bool ok = find_packs(rereading) && find_kinds(rereading);
    checker_close(rereading->checker);
    index_free(&rereading->names);
    ARRAY_FREE(rereading->first_named);
    ARRAY_FREE(rereading->next_named);
    return leave_run(directory) && ok;
}

static void tell_of_unclassified(const Failures *failures) {
    const FailedObject *first = NULL;
    uint64_t count = 0;
    for (size_t i = failures->objects.count; i-- > 0;)
        if (!failures->objects.items[i].finding.kind) {
            first = &failures->objects.items[i];
            count++;
        }
    if (first)
        inform("%s no kind: %s is not there to be read again, or no longer fails in that way; `check "
               "--explain all` "
               "puts kinds in the results",
               counted(count, "failure has", "failures have").text, history_of(failures, first)->name);
}

bool complete_failures(Failures *failures) {
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < failures->histories.count; first = end) {
        FailedHistory *histories = failures->histories.items;
        while (end < failures->histories.count && histories[end].run == histories[first].run)
            end++;
        ok = complete_run(&(Rereading){.failures = failures,
                                       .run = &failures->runs.items[histories[first].run],
                                       .first = histories + first,
                                       .end = histories + end});
    }
    if (ok)
        tell_of_unclassified(failures);
    return ok;
}

/* ---- Timelines ---- */

static linsweep_status explain_again(const FailureRun *run, const FailedHistory *history, const char *key,
                                     linsweep_explanation **explanation, linsweep_error *why) {
    const Arguments *arguments = &run->arguments;
    Text path = {0}, file = {0};
    add_history_path(&path, history);
    add_history_path(&file, history);
    bool is_merged = arguments->values[OPTION_MERGE] && arguments->paths.count;
    bool is_there = path.length && !path.failed && !file.failed;
    if (is_there)
        file.bytes[container_length(file.bytes)] = '\0';
    const char *const *paths = is_merged ? arguments->paths.items : (const char *const *)&path.bytes;
    size_t count = is_merged ? arguments->paths.count : 1;
    for (size_t i = 0; is_there && i < count; i++)
        is_there = can_read_again(run, is_merged ? paths[i] : file.bytes);
    linsweep_checker *checker = is_there && model_is_unchanged(run) ? checker_open(arguments, false) : NULL;
    linsweep_status status =
        checker ? linsweep_explain_paths(checker, paths, count, key, explanation, why) : LINSWEEP_BAD_INPUT;
    checker_close(checker);
    text_free(&path);
    text_free(&file);
    return status;
}

bool render_timeline(const Failures *failures, const FailedObject *object, Text *page, linsweep_error *why) {
    const FailedHistory *history = history_of(failures, object);
    const FailureRun *run = &failures->runs.items[history->run];
    *why = (linsweep_error){"the history cannot be read again"};
    int directory = interrupted() ? -1 : enter_run(run);
    if (directory < 0)
        return false;
    linsweep_explanation *explanation = NULL;
    bool ok = explain_again(run, history, object->finding.key, &explanation, why) == LINSWEEP_OK;
    const linsweep_result *result = ok ? linsweep_explanation_result(explanation) : NULL;
    if (result && (result->verdict != LINSWEEP_INVALID || result->operations != history->operations)) {
        *why = (linsweep_error){"the history has changed"};
        ok = false;
    }
    const char *html = ok ? linsweep_explanation_text(explanation, LINSWEEP_AS_HTML) : NULL;
    text_add(page, html ? html : "");
    linsweep_explanation_free(explanation);
    return leave_run(directory) && html;
}
