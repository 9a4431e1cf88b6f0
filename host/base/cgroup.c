/* /proc/self/cgroup names the process's group in each hierarchy, and /proc/self/mountinfo says where that
 * hierarchy is mounted. The formats are those of cgroups(7) and proc(5). Version 1 has a hierarchy for each
 * controller, and version 2 one for them all; a machine may have both. */
#include "base/cgroup.h"

#include "base/array.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* Version 1 writes "no limit" as a number just under 2^63. */
#define LARGEST_LIMIT (UINT64_C(1) << 62)

typedef struct {
    const char *controller; /* "" for version 2 */
    void (*read)(const char *folder, CgroupLimits *limits);
} Hierarchy;

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* ---- The limits of one group ---- */

/* The word with this index, from 0, on the file's first line that begins with `label`. A word such as "max"
 * or "-1" is no limit. */
static uint64_t read_limit(const char *folder, const char *name, const char *label, int index) {
    FILE *file = open_in(folder, name);
    char line[256], *word = NULL, *rest;
    while (file && !word && fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0)
            word = strtok_r(line, " ", &rest);
    if (file)
        fclose(file);
    for (; word && index; index--)
        word = strtok_r(NULL, " ", &rest);
    uint64_t limit = word && isdigit((unsigned char)*word) ? strtoull(word, NULL, 10) : 0;
    return limit && limit <= LARGEST_LIMIT ? limit : CGROUP_UNLIMITED;
}

static void limit_memory(CgroupLimits *limits, uint64_t bytes) {
    limits->memory = MIN(limits->memory, bytes);
}

static void limit_time(CgroupLimits *limits, uint64_t quota, uint64_t period) {
    if (quota != CGROUP_UNLIMITED && period != CGROUP_UNLIMITED)
        limits->cores = MIN(limits->cores, (quota + period - 1) / period);
}

static void read_unified(const char *folder, CgroupLimits *limits) {
    limit_memory(limits, read_limit(folder, "memory.max", "", 0));
    limit_memory(limits, read_limit(folder, "memory.high", "", 0));
    limit_time(limits, read_limit(folder, "cpu.max", "", 0), read_limit(folder, "cpu.max", "", 1));
}

/* The second also covers ancestors that a container cannot see. */
static void read_memory(const char *folder, CgroupLimits *limits) {
    limit_memory(limits, read_limit(folder, "memory.limit_in_bytes", "", 0));
    limit_memory(limits, read_limit(folder, "memory.stat", "hierarchical_memory_limit ", 1));
}

static void read_cpu(const char *folder, CgroupLimits *limits) {
    limit_time(limits, read_limit(folder, "cpu.cfs_quota_us", "", 0),
               read_limit(folder, "cpu.cfs_period_us", "", 0));
}

static const Hierarchy hierarchies[] = {{"", read_unified}, {"memory", read_memory}, {"cpu", read_cpu}};

/* ---- Finding the groups ---- */

/* Whether a list with commas has the item. An empty list has only "". */
static bool lists(const char *list, const char *item) {
    for (size_t length;; list += length + 1) {
        length = strcspn(list, ",");
        if (length == strlen(item) && strncmp(list, item, length) == 0)
            return true;
        if (!list[length])
            return false;
    }
}

/* Fills `group`, of PATH_MAX bytes, from a line such as "4:cpu,cpuacct:/slurm/job_7". */
static bool find_group(const char *root, const char *controller, char *group) {
    FILE *file = open_in(root, "proc/self/cgroup");
    bool found = false;
    for (char line[PATH_MAX]; file && !found && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        found = rest && lists(controllers, controller);
        if (found)
            snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n"));
    }
    if (file)
        fclose(file);
    return found;
}

/* mountinfo writes a space in a path as \040. */
static char *unescaped(char *path) {
    char *to = path;
    for (const char *from = path; *from; to++) {
        bool is_escape = *from == '\\' && strspn(from + 1, "01234567") >= 3;
        *to = (char)(is_escape ? (from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0') : *from);
        from += is_escape ? 4 : 1;
    }
    *to = '\0';
    return path;
}

typedef struct {
    const char *top;   /* the group that is mounted: "/", or a container's own */
    const char *point; /* where */
    const char *type, *options;
} Mount;

/* From a line such as "40 36 0:36 / /sys/fs/cgroup/memory rw shared:9 - cgroup cgroup rw,memory". */
static bool parse_mount(char *line, Mount *mount) {
    char *tail = strstr(line, " - ");
    if (!tail)
        return false;
    tail += strlen(" - ");
    mount->type = strsep(&tail, " ");
    strsep(&tail, " ");
    mount->options = strsep(&tail, "\n");
    for (int skipped = 0; skipped < 3; skipped++)
        strsep(&line, " ");
    char *top = strsep(&line, " "), *point = strsep(&line, " ");
    if (!point || !mount->options)
        return false;
    mount->top = unescaped(top);
    mount->point = unescaped(point);
    return true;
}

static bool is_mount_of(const Mount *mount, const Hierarchy *hierarchy) {
    if (!*hierarchy->controller)
        return strcmp(mount->type, "cgroup2") == 0;
    return strcmp(mount->type, "cgroup") == 0 && lists(mount->options, hierarchy->controller);
}

/* The group's path below the mount point, or NULL if the mount does not show it. A group of "/" is the top of
 * a cgroup namespace, which is what a container mounts. */
static const char *path_below(const Mount *mount, const char *group) {
    size_t length = strcmp(mount->top, "/") == 0 ? 0 : strlen(mount->top);
    if (strcmp(group, "/") == 0)
        return "";
    bool is_below = strncmp(group, mount->top, length) == 0 && (group[length] == '/' || !group[length]);
    return is_below && strncmp(group + length, "/..", strlen("/..")) != 0 ? group + length : NULL;
}

static void read_with_ancestors(const char *root, const Mount *mount, const char *group,
                                const Hierarchy *hierarchy, CgroupLimits *limits) {
    const char *below = path_below(mount, group);
    char folder[PATH_MAX];
    if (!below || snprintf(folder, sizeof folder, "%s%s%s", root, mount->point, below) >= PATH_MAX)
        return;
    char *start = folder + strlen(root) + strlen(mount->point);
    hierarchy->read(folder, limits);
    for (char *slash; (slash = strrchr(start, '/'));) {
        *slash = '\0';
        hierarchy->read(folder, limits);
    }
}

CgroupLimits cgroup_limits(const char *root) {
    CgroupLimits limits = {CGROUP_UNLIMITED, CGROUP_UNLIMITED};
    FILE *mounts = open_in(root, "proc/self/mountinfo");
    if (!mounts)
        return limits;
    char *line = NULL, group[PATH_MAX];
    for (size_t capacity = 0; getline(&line, &capacity, mounts) > 0;) {
        Mount mount;
        if (!parse_mount(line, &mount))
            continue;
        for (const Hierarchy *each = hierarchies; each < hierarchies + LENGTH(hierarchies); each++)
            if (is_mount_of(&mount, each) && find_group(root, each->controller, group))
                read_with_ancestors(root, &mount, group, each, &limits);
    }
    free(line);
    fclose(mounts);
    return limits;
}
