/* Results arrive in input order, so whenever a run is killed its file holds the results of the first N
 * histories, and perhaps part of a line. Resuming cuts that part off and skips the first N histories, but for
 * those that cli/retries.h has checked again.
 *
 * That is sound only for the same options and input. The run record vouches for the options and the paths.
 * For what is inside folders and archives, the skipped names must hash to the same sum as the file's names (a
 * sum, because histories are skipped from many threads in no order), and none may be of a file that is newer
 * than its result. Until that is confirmed, nothing is changed. */
#include "cli/result_file.h"

#include "base/clock.h"
#include "cli/files.h"
#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const double SECONDS_BETWEEN_SAVES = 10;

static bool take_earlier(void *context, const linsweep_result *result) {
    ResultFile *file = context;
    Retry place = {file->earlier.results, file->earlier.whole_bytes,
                   name_digest(file->earlier.results, result->history)};
    file->earlier_digest += place.digest;
    if (is_worth_retrying(&file->retries, result))
        return ARRAY_PUSH(file->retries.list, place) || complain_of_memory();
    file->kept++;
    return file->on_earlier(file->context, result);
}

static bool refuse(ResultFile *file, const char *reason, const char *subject) {
    file->refused = true;
    return complain("cannot resume %s: %s%s; leave out --resume to start again", file->path, reason, subject);
}

static bool is_same_run(ResultFile *file, const RunRecord *old) {
    const RunRecord *new = &file->record;
    if (!old->options)
        return refuse(file, "it has no run record beside it", "");
    const char *option = run_record_changed_option(old, new);
    if (option || old->shard != new->shard || old->shards != new->shards)
        return refuse(file, "it was written with another --", option ? option : "shard");
    if (!json_equal(old->inputs, new->inputs) || !json_equal(old->modified, new->modified))
        return refuse(file, "it was written for other inputs, or they have changed", "");
    return true;
}

static bool cannot_write(const ResultFile *file) {
    return complain("cannot write %s: %s", file->path, strerror(errno));
}

static bool resume(ResultFile *file, const Arguments *arguments, Totals *totals) {
    for (size_t i = 0; i < arguments->paths.count && !file->has_folders; i++)
        file->has_folders = is_folder(arguments->paths.items[i]);
    RunRecord old;
    bool resumed = run_record_load(&old, file->path) && is_same_run(file, &old);
    if (resumed) {
        RunLimits before = run_record_limits(&old), now = run_record_limits(&file->record);
        file->retries.has_more_time = now.seconds > before.seconds;
        file->retries.has_more_memory = now.bytes > before.bytes;
        resumed = read_results(file->path, true, take_earlier, file, &file->earlier);
    }
    run_record_add_slowest(&old, totals);
    run_record_free(&old);
    return resumed;
}

static bool prepare(ResultFile *file, const Arguments *arguments, Totals *totals) {
    int descriptor = file->lines.descriptor;
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return cannot_write(file);
    if (!S_ISREG(status.st_mode))
        return !arguments->values[OPTION_RESUME] || refuse(file, "it is not a regular file", "");
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return complain("another linsweep is writing %s", file->path);
    if (!run_record_describe(&file->record, arguments))
        return false;
    file->written = status.st_mtim;
    /* The file is emptied before the new record is saved. An empty file agrees with any record, so being
     * killed in between is safe. */
    if (arguments->values[OPTION_RESUME] && status.st_size)
        file->keeps_record = resume(file, arguments, totals);
    else
        file->keeps_record = (ftruncate(descriptor, 0) == 0 || cannot_write(file)) &&
                             run_record_save(&file->record, file->path, totals);
    return file->keeps_record;
}

bool result_file_open(ResultFile *file, const Arguments *arguments, ResultHandler on_earlier, void *context,
                      Totals *totals) {
    const char *path = arguments->values[OPTION_OUTPUT];
    if (strcmp(path, "-") == 0 || same_file(path, "/dev/stdout"))
        return complain("--output takes a file of its own; --json writes the same lines to standard output");
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, DEFFILEMODE);
    if (descriptor < 0)
        return complain("cannot write %s: %s", path, strerror(errno));
    *file = (ResultFile){.path = path,
                         .lines = line_writer_new(descriptor, path),
                         .saved_at = clock_seconds(),
                         .on_earlier = on_earlier,
                         .context = context};
    return prepare(file, arguments, totals);
}

static bool is_newer_file(const char *history, struct timespec than) {
    char stream[PATH_MAX];
    struct stat status;
    snprintf(stream, sizeof stream, "%.*s", (int)strcspn(history, "#"), history);
    if ((stat(history, &status) != 0 && stat(stream, &status) != 0) || !S_ISREG(status.st_mode))
        return false;
    struct timespec time = status.st_mtim;
    return time.tv_sec != than.tv_sec ? time.tv_sec > than.tv_sec : time.tv_nsec > than.tv_nsec;
}

bool result_file_has(ResultFile *file, uint64_t ordinal, const char *history) {
    if (ordinal >= file->earlier.results)
        return false;
    file->skipped_digest += name_digest(ordinal, history);
    if (file->has_folders && is_newer_file(history, file->written))
        file->skipped_newer_file = true;
    return !retries_have(&file->retries, ordinal);
}

static bool refuse_other_histories(ResultFile *file) {
    return refuse(file, "the input no longer starts with the histories that it lists", "");
}

static bool write_retries(ResultFile *file) {
    int descriptor = retries_write(&file->retries, file->path);
    if (descriptor < 0)
        return false;
    close(file->lines.descriptor);
    file->lines.descriptor = descriptor;
    return true;
}

bool result_file_confirm(ResultFile *file) {
    if (file->confirmed || file->refused)
        return file->confirmed;
    if (file->skipped_digest != file->earlier_digest || retries_are_pending(&file->retries))
        return refuse_other_histories(file);
    if (file->skipped_newer_file)
        return refuse(file, "a history has changed since it was checked", "");
    if (file->earlier.torn && ftruncate(file->lines.descriptor, (off_t)file->earlier.whole_bytes) != 0)
        return cannot_write(file);
    file->confirmed = !file->retries.lines.length || write_retries(file);
    return file->confirmed;
}

bool result_file_add(ResultFile *file, const char *history, const char *line, size_t length) {
    Retries *retries = &file->retries;
    if (!retries_are_pending(retries)) {
        if (!result_file_confirm(file))
            return false;
        text_append(&file->lines.pending, line, length);
        return line_writer_flush_if_full(&file->lines);
    }
    const Retry *retry = &retries->list.items[retries->answered];
    if (name_digest(retry->ordinal, history) != retry->digest)
        return refuse_other_histories(file);
    text_append(&retries->lines, line, length);
    retries->answered += !retries->lines.failed;
    return !retries->lines.failed || complain_of_memory();
}

bool result_file_flush(ResultFile *file, const Totals *totals) {
    if (!line_writer_flush(&file->lines))
        return false;
    if (!file->keeps_record || !file->confirmed || clock_seconds() < file->saved_at + SECONDS_BETWEEN_SAVES)
        return true;
    file->saved_at = clock_seconds();
    return run_record_save(&file->record, file->path, totals);
}

bool result_file_close(ResultFile *file, const Totals *totals, bool finished) {
    bool ok = line_writer_flush(&file->lines);
    /* The record keeps its old limits until all are answered, so the next run takes up the rest. */
    if (file->retries.lines.length && !file->refused)
        ok = write_retries(file) && ok;
    if (ok && file->keeps_record && file->confirmed) {
        file->record.finished = finished;
        /* A network file system may tell of a full disk only now. */
        ok = (!finished || fdatasync(file->lines.descriptor) == 0 || cannot_write(file)) &&
             run_record_save(&file->record, file->path, totals);
    }
    if (close(file->lines.descriptor) != 0 && ok)
        ok = cannot_write(file);
    text_free(&file->lines.pending);
    retries_free(&file->retries);
    run_record_free(&file->record);
    return ok;
}
