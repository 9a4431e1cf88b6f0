/* A folder that has a file such as history.edn is one Jepsen run, and only one file of it is read. Members
 * come in any order, so whether one is wanted is known only after the last. An archive is therefore read
 * twice: first for its names, and then for the members that are wanted. If it has a run that did not finish,
 * a pass between those measures that run's files. */
#include "input/files/members.h"

#include "history/value.h"
#include "input/files/entries.h"
#include "input/files/run.h"
#include "input/files/sniff.h"

#include <string.h>

typedef struct {
    RunFolder run;   /* each file's id is its interned path */
    size_t measured; /* how many of its files have been */
    uint32_t hidden_files;
    Value chosen; /* the path of the file to read, once that is known; else nil */
} ArchiveFolder;

struct Members {
    Entries *entries;
    const Options *options;
    Values *paths; /* interns [part path]; a folder's word is its index in `folders` */
    ARRAY(ArchiveFolder) folders;
    ARRAY(bool) matches; /* whether each member that had to be sniffed is input */
    size_t matches_used;
};

/* The word for the first `length` bytes of the entry's path. VALUE_ABSENT without memory. */
static Value path_word(Members *members, const ArchiveEntry *entry, size_t length) {
    Value parts[] = {value_natural(entry->part),
                     value_of_text(members->paths, KIND_STRING, entry->path, length)};
    Value word = value_of_items(members->paths, KIND_VECTOR, parts, LENGTH(parts));
    if (word == VALUE_ABSENT)
        entries_fail(members->entries, "out of memory");
    return word;
}

/* The folder from which `relative`, the end of the entry's path, leads to it. NULL without memory. */
static ArchiveFolder *folder_at(Members *members, const ArchiveEntry *entry, const char *relative) {
    Value number = path_word(members, entry, (size_t)(relative - entry->path));
    while (number != VALUE_ABSENT && members->folders.count <= number &&
           ARRAY_PUSH(members->folders, (ArchiveFolder){0}))
        continue;
    if (number < members->folders.count)
        return &members->folders.items[number];
    entries_fail(members->entries, "out of memory");
    return NULL;
}

static ArchiveFolder *own_folder(Members *members, const ArchiveEntry *entry) {
    const char *slash = strrchr(entry->path, '/');
    return folder_at(members, entry, slash ? slash + 1 : entry->path);
}

static const char *below(const char *relative) {
    const char *slash = strchr(relative, '/');
    return slash ? slash + 1 : NULL;
}

/* ---- The first pass ---- */

static bool has_better_file(const RunFolder *run, const RunFile *file) {
    RunFile at_best = *file;
    at_best.holds_history = true;
    for (size_t i = 0; i < MIN(run->files.count, (size_t)RUN_OTHER); i++)
        if (run_compare_files(&run->files.items[i], &at_best) < 0)
            return true;
    return false;
}

static void note_run_file(Members *members, const ArchiveEntry *entry) {
    Value id = path_word(members, entry, strlen(entry->path));
    ArchiveFolder *folder = own_folder(members, entry);
    if (!folder || !run_note_file(&folder->run, entry->path, id)) {
        entries_fail(members->entries, "out of memory");
    } else if (!name_is_results(entry->path)) {
        RunFile *file = &folder->run.files.items[folder->run.files.count - 1];
        if (!has_better_file(&folder->run, file))
            run_examine_file(file, entries_content(members->entries), entry->path);
    }
}

static bool note_match(Members *members, const ArchiveEntry *entry) {
    ByteStream *content = entries_content(members->entries);
    bool matches = content && sniff_is_input(content, entry->path);
    return (ARRAY_PUSH(members->matches, matches) || entries_fail(members->entries, "out of memory")) &&
           matches;
}

static void note_entry(Members *members, const ArchiveEntry *entry) {
    if (name_run_rank(entry->path) < RUN_OTHER || name_is_results(entry->path))
        note_run_file(members, entry);
    if (!name_is_input(entry->path) ||
        (sniff_is_needed(entry->path, members->options) && !note_match(members, entry)))
        return;
    ArchiveFolder *folder;
    for (const char *relative = entry->path; relative && (folder = folder_at(members, entry, relative));
         relative = below(relative))
        folder->hidden_files += name_is_hidden_by_run(relative);
}

/* ---- Choosing each run's file ---- */

static void measure_runs(Members *members) {
    entries_rewind(members->entries);
    for (ArchiveEntry entry; entries_next(members->entries, &entry);) {
        ArchiveFolder *folder = name_run_rank(entry.path) < RUN_OTHER ? own_folder(members, &entry) : NULL;
        if (folder && run_needs_measuring(&folder->run) && folder->measured < folder->run.files.count)
            run_measure_file(&folder->run.files.items[folder->measured++], entries_content(members->entries),
                             entry.path, members->options);
    }
}

static void choose_files(Members *members) {
    bool needs_measuring = false;
    for (size_t i = 0; i < members->folders.count; i++)
        needs_measuring |= run_needs_measuring(&members->folders.items[i].run);
    if (needs_measuring)
        measure_runs(members);
    for (size_t i = 0; i < members->folders.count; i++) {
        ArchiveFolder *folder = &members->folders.items[i];
        if (folder->run.is_run)
            folder->chosen = run_choose_file(&folder->run, &folder->hidden_files)->id;
    }
}

Members *members_open(int file, uint64_t size, const Options *options, const atomic_bool *stop) {
    Entries *entries = entries_open(file, size, stop);
    Members *members = entries ? calloc(1, sizeof *members) : NULL;
    if (!members || !(members->paths = values_new())) {
        free(members);
        entries_free(entries);
        return NULL;
    }
    members->entries = entries;
    members->options = options;
    for (ArchiveEntry entry; entries_next(entries, &entry);)
        note_entry(members, &entry);
    choose_files(members);
    entries_rewind(entries);
    return members;
}

/* ---- The last pass ---- */

static bool leads_outside(const ArchiveEntry *link) {
    const char *target = link->link_target;
    for (const char *relative = below(link->path); relative && strncmp(target, "../", 3) == 0;
         relative = below(relative))
        target += 3;
    return *target == '/' || strncmp(target, "../", 3) == 0;
}

/* A link to runs that were not archived counts as input, so that it is reported. */
static bool is_input(Members *members, const ArchiveEntry *entry) {
    if (!name_is_input(entry->path))
        return entry->link_target && name_may_link_to_runs(entry->path) && leads_outside(entry);
    return !sniff_is_needed(entry->path, members->options) ||
           members->matches_used == members->matches.count || members->matches.items[members->matches_used++];
}

/* If a run's file was added to the archive more than once, each copy is wanted. */
static bool is_wanted(Members *members, const ArchiveEntry *entry, uint32_t *hidden_files) {
    *hidden_files = 0;
    for (const char *relative = entry->path; relative; relative = below(relative)) {
        const ArchiveFolder *folder = folder_at(members, entry, relative);
        if (!folder)
            return false;
        if (folder->chosen) {
            *hidden_files = folder->hidden_files;
            return folder->chosen == path_word(members, entry, strlen(entry->path));
        }
    }
    return true;
}

bool members_next(Members *members, ArchiveMember *member) {
    for (ArchiveEntry entry; entries_next(members->entries, &entry);)
        if (is_input(members, &entry) && is_wanted(members, &entry, &member->hidden_files)) {
            member->path = entry.path;
            member->size = entry.size;
            member->stream = entries_content(members->entries);
            return member->stream != NULL;
        }
    return false;
}

const char *members_problem(const Members *members) { return entries_problem(members->entries); }

double members_progress(const Members *members) { return entries_progress(members->entries); }

void members_free(Members *members) {
    if (members) {
        entries_free(members->entries);
        values_free(members->paths);
        for (size_t i = 0; i < members->folders.count; i++)
            ARRAY_FREE(members->folders.items[i].run.files);
        ARRAY_FREE(members->folders);
        ARRAY_FREE(members->matches);
    }
    free(members);
}
