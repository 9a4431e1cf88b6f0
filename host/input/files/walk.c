#include "input/files/walk.h"

#include "input/files/run.h"
#include "input/files/sniff.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int open_input(const char *path) {
    return strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

void close_input(int file) {
    if (file > STDIN_FILENO)
        close(file);
}

static char *join(Walk *walk, const char *folder, const char *name) {
    char *path;
    bool needs_slash = *folder && *name && folder[strlen(folder) - 1] != '/';
    if (asprintf(&path, "%s%s%s", folder, needs_slash ? "/" : "", name) >= 0)
        return path;
    walk->out_of_memory = true;
    return NULL;
}

static int is_real_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int compare_entries(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* The folder takes ownership of the path, even on failure. */
static bool list(char *path, OpenFolder *folder) {
    *folder = (OpenFolder){.path = path};
    folder->count = path ? scandir(path, &folder->entries, is_real_entry, compare_entries) : -1;
    return folder->count >= 0;
}

static void free_folder(OpenFolder *folder) {
    for (int i = 0; i < folder->count; i++)
        free(folder->entries[i]);
    free(folder->entries);
    free(folder->path);
}

/* A symbolic link to a folder does not count, so that store/latest is not checked twice. */
static bool is_folder(Walk *walk, const OpenFolder *folder, const struct dirent *entry) {
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    char *path = join(walk, folder->path, entry->d_name);
    struct stat status;
    bool answer = path && lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
    free(path);
    return answer;
}

/* A file of a folder, open for reading. The stream is NULL if it cannot be. */
typedef struct {
    int file;
    ByteStream *stream;
} OpenFile;

static OpenFile open_file(Walk *walk, const OpenFolder *folder, const char *name) {
    char *path = join(walk, folder->path, name);
    struct stat status;
    int file = path ? open_input(path) : -1;
    free(path);
    bool is_regular = file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    return (OpenFile){file, is_regular ? stream_of_file(file, walk->stop) : NULL};
}

static void close_file(OpenFile open) {
    stream_free(open.stream);
    close_input(open.file);
}

/* Of a file whose name is that of input. */
static bool content_is_input(Walk *walk, const OpenFolder *folder, const char *name) {
    if (!sniff_is_needed(name, walk->options))
        return true;
    OpenFile open = open_file(walk, folder, name);
    bool is_input = !open.stream || sniff_is_input(open.stream, name);
    close_file(open);
    return is_input;
}

/* ---- Jepsen runs ---- */

/* A folder that cannot be read counts as one file. */
static uint32_t count_hidden(Walk *walk, const OpenFolder *folder, const char *relative) {
    uint32_t count = 0;
    for (int i = 0; i < folder->count && !*walk->stop; i++) {
        const char *name = folder->entries[i]->d_name;
        char *path = join(walk, relative, name);
        if (path && !is_folder(walk, folder, folder->entries[i])) {
            count += name_is_hidden_by_run(path) && content_is_input(walk, folder, name);
        } else if (path && strcmp(path, "independent") != 0) {
            OpenFolder inner;
            count += list(join(walk, folder->path, name), &inner) ? count_hidden(walk, &inner, path) : 1;
            free_folder(&inner);
        }
        free(path);
    }
    return count;
}

/* In order of preference, and no more of them than the choice needs. */
static void examine_run_files(Walk *walk, const OpenFolder *folder, RunFolder *run) {
    bool measures = run_needs_measuring(run) && !walk->is_estimate;
    qsort(run->files.items, run->files.count, sizeof(RunFile), run_compare_files);
    for (RunFile *file = run->files.items; file < run->files.items + run->files.count; file++) {
        const char *name = folder->entries[file->id]->d_name;
        OpenFile open = open_file(walk, folder, name);
        if (measures)
            run_measure_file(file, open.stream, name, walk->options);
        else
            run_examine_file(file, open.stream, name);
        close_file(open);
        if (file->holds_history && !measures)
            break;
    }
}

/* NULL if the folder is no run. */
static const char *choose_run_file(Walk *walk, const OpenFolder *folder, uint32_t *unchecked) {
    RunFolder run = {0};
    for (int i = 0; i < folder->count; i++)
        if (!is_folder(walk, folder, folder->entries[i]))
            walk->out_of_memory |= !run_note_file(&run, folder->entries[i]->d_name, (uint32_t)i);
    const char *name = NULL;
    if (run.is_run && !walk->out_of_memory) {
        if (run.files.count > 1)
            examine_run_files(walk, folder, &run);
        name = folder->entries[run_choose_file(&run, unchecked)->id]->d_name;
    }
    ARRAY_FREE(run.files);
    return name;
}

/* ---- Links to folders ---- */

/* Both paths are absolute, and have no links. */
static bool is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/' || length == 1);
}

/* Whether the walk comes to the folder by another way, or is inside it. */
static bool is_on_walk(const Walk *walk, const char *folder) {
    bool is_on = false;
    for (size_t i = 0; i < walk->path_count && !is_on; i++) {
        char *root = realpath(walk->paths[(walk->next_path - 1 + i) % walk->path_count], NULL);
        is_on = root && (is_within(folder, root) || is_within(root, folder));
        free(root);
    }
    return is_on;
}

static bool link_hides_input(const Walk *walk, const char *link) {
    char *target = realpath(link, NULL);
    Walk beyond = {.paths = (const char *[]){target},
                   .path_count = 1,
                   .options = walk->options,
                   .stop = walk->stop,
                   .is_estimate = true,
                   .ignores_links = true};
    FoundFile found = {0};
    bool hides = !target || (!is_on_walk(walk, target) && walk_next(&beyond, &found) && !found.problem);
    free(found.path);
    walk_free(&beyond);
    free(target);
    return hides;
}

/* ---- Walking ---- */

/* These return true if they have filled in `found`. */

static bool report(FoundFile *found, char *path, const char *problem, int error_number) {
    *found = (FoundFile){.path = path, .problem = problem, .error_number = error_number};
    return path != NULL;
}

static bool examine(FoundFile *found, char *path, struct stat *status) {
    if (!path || stat(path, status) != 0)
        return report(found, path, "cannot open", errno);
    *found = (FoundFile){.path = path,
                         .size = S_ISREG(status->st_mode) ? (uint64_t)status->st_size : UNKNOWN_SIZE};
    return true;
}

static bool enter(Walk *walk, char *path, FoundFile *found) {
    OpenFolder folder;
    if (!list(path, &folder))
        return report(found, path, "cannot read the folder", errno);
    uint32_t unchecked = 0;
    const char *name = choose_run_file(walk, &folder, &unchecked);
    if (!name && ARRAY_PUSH(walk->folders, folder))
        return false;
    struct stat status;
    bool is_run = name && examine(found, join(walk, path, name), &status);
    if (is_run)
        found->hidden_files = unchecked + count_hidden(walk, &folder, "");
    walk->out_of_memory |= !is_run;
    free_folder(&folder);
    return is_run;
}

static bool take_path(Walk *walk, FoundFile *found) {
    char *path = join(walk, walk->paths[walk->next_path++], "");
    struct stat status = {0};
    walk->ordinal_at_path = walk->ordinal;
    if (path && strcmp(path, "-") == 0)
        *found = (FoundFile){.path = path, .size = UNKNOWN_SIZE};
    else if (!examine(found, path, &status))
        return false;
    if (S_ISDIR(status.st_mode))
        return enter(walk, path, found);
    found->is_alone = walk->path_count == 1;
    return true;
}

/* A link to a folder is not followed, but it is reported if histories would go unchecked. */
static bool take_file(Walk *walk, const OpenFolder *folder, const struct dirent *entry, FoundFile *found) {
    const char *name = entry->d_name;
    bool is_input = name_is_input(name) && content_is_input(walk, folder, name);
    bool may_be_link = (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN) && !walk->ignores_links;
    struct stat status;
    if (!(is_input || (may_be_link && name_may_link_to_runs(name))) ||
        !examine(found, join(walk, folder->path, name), &status))
        return false;
    if (found->problem || (is_input && S_ISREG(status.st_mode)))
        return true;
    if (S_ISDIR(status.st_mode) && may_be_link && link_hides_input(walk, found->path))
        return report(found, found->path, "a link to a folder elsewhere is not followed; name it to check it",
                      0);
    if (!S_ISDIR(status.st_mode) && is_input)
        return report(found, found->path, "a pipe or device in a folder is not read; name it to check it", 0);
    free(found->path);
    return false;
}

static bool take_entry(Walk *walk, FoundFile *found) {
    OpenFolder *folder = &walk->folders.items[walk->folders.count - 1];
    if (folder->next == folder->count) {
        bool found_nothing = --walk->folders.count == 0 && walk->ordinal == walk->ordinal_at_path;
        char *path = found_nothing ? join(walk, folder->path, "") : NULL;
        free_folder(folder);
        return report(found, path, "no history was found in the folder", 0);
    }
    const struct dirent *entry = folder->entries[folder->next++];
    if (is_folder(walk, folder, entry))
        return enter(walk, join(walk, folder->path, entry->d_name), found);
    return take_file(walk, folder, entry, found);
}

bool walk_next(Walk *walk, FoundFile *found) {
    while (!walk->out_of_memory && !*walk->stop &&
           (walk->folders.count || walk->next_path < walk->path_count))
        if (walk->folders.count ? take_entry(walk, found) : take_path(walk, found)) {
            found->ordinal = walk->ordinal++;
            return true;
        }
    return false;
}

void walk_free(Walk *walk) {
    for (size_t i = 0; i < walk->folders.count; i++)
        free_folder(&walk->folders.items[i]);
    ARRAY_FREE(walk->folders);
}
