#include "input/files/walk.h"

#include "input/files/names.h"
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

/* ---- Jepsen runs ---- */

static uint32_t count_hidden(Walk *walk, const OpenFolder *folder, const char *relative) {
    uint32_t count = 0;
    for (int i = 0; i < folder->count && !*walk->stop; i++) {
        const char *name = folder->entries[i]->d_name;
        char *path = join(walk, relative, name);
        if (path && !is_folder(walk, folder, folder->entries[i])) {
            count += name_is_hidden_by_run(path);
        } else if (path && strcmp(path, "independent") != 0) {
            OpenFolder inner;
            if (list(join(walk, folder->path, name), &inner))
                count += count_hidden(walk, &inner, path);
            free_folder(&inner);
        }
        free(path);
    }
    return count;
}

static bool holds_history(Walk *walk, const OpenFolder *folder, const char *name) {
    char *path = join(walk, folder->path, name);
    int file = path ? open_input(path) : -1;
    ByteStream *stream = file < 0 ? NULL : stream_of_file(file, walk->stop);
    bool holds = !stream || sniff_history(stream, name);
    stream_free(stream);
    close_input(file);
    free(path);
    return holds;
}

/* The first of the run's files that holds a history, else the first of them. NULL if this is no run. */
static const char *choose_run_file(Walk *walk, const OpenFolder *folder) {
    const char *names[RUN_FILES + 1] = {0};
    size_t count = 0;
    for (int i = 0; i < folder->count; i++) {
        unsigned rank = name_run_rank(folder->entries[i]->d_name);
        if (rank < RUN_FILES && !names[rank] && !is_folder(walk, folder, folder->entries[i])) {
            names[rank] = folder->entries[i]->d_name;
            count++;
        }
    }
    const char *first = NULL;
    for (unsigned rank = 0; rank < RUN_FILES; rank++) {
        if (names[rank] && (count == 1 || holds_history(walk, folder, names[rank])))
            return names[rank];
        first = first ? first : names[rank];
    }
    return first;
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
    const char *name = choose_run_file(walk, &folder);
    if (!name && ARRAY_PUSH(walk->folders, folder))
        return false;
    struct stat status;
    bool is_run = name && examine(found, join(walk, path, name), &status);
    if (is_run)
        found->hidden_files = count_hidden(walk, &folder, "");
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
    struct stat status;
    if (!name_is_input(entry->d_name) || !examine(found, join(walk, folder->path, entry->d_name), &status))
        return false;
    if (found->size != UNKNOWN_SIZE)
        return true;
    free(found->path); /* a link to a folder, a pipe or a device */
    return false;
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
