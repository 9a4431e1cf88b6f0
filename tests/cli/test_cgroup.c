/* Limits of control groups, read from trees of files like those that the kernel shows. */
#include "base/array.h"
#include "base/cgroup.h"

#include <ftw.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>

#define GROUPS "proc/self/cgroup"
#define MOUNTS "proc/self/mountinfo"
#define V2 "sys/fs/cgroup/"
#define V2_MOUNT                                                                                             \
    "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n"
#define MEMORY "sys/fs/cgroup/memory/"
#define CPU "sys/fs/cgroup/cpu,cpuacct/"
#define V1_MOUNTS(top)                                                                                       \
    "31 25 0:27 " top " /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"                                \
    "32 25 0:28 " top " /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"                                \
    "33 25 0:29 " top " /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
#define NO_LIMIT CGROUP_UNLIMITED

enum { MOST_FILES = 8 };

typedef struct {
    const char *name;
    CgroupLimits expected;
    const char *files[MOST_FILES][2]; /* paths and contents */
} Tree;

/* clang-format off */
static const Tree trees[] = {
    {"no cgroups", {NO_LIMIT, NO_LIMIT}, {{NULL}}},
    {"version 2 without limits", {NO_LIMIT, NO_LIMIT},
     {{GROUPS, "0::/a\n"}, {MOUNTS, V2_MOUNT},
      {V2 "a/memory.max", "max\n"}, {V2 "a/memory.high", "max\n"}, {V2 "a/cpu.max", "max 100000\n"}}},
    {"a container on version 2", {536870912, 2},
     {{GROUPS, "0::/\n"}, {MOUNTS, V2_MOUNT}, {V2 "memory.max", "536870912\n"}, {V2 "cpu.max", "150000 100000\n"}}},
    {"a Slurm job limits its steps, and not its sibling", {2000, 4},
     {{GROUPS, "0::/job_7/step_0/task\n"}, {MOUNTS, V2_MOUNT},
      {V2 "job_7/step_0/task/memory.max", "max\n"}, {V2 "job_7/step_0/memory.max", "3000\n"},
      {V2 "job_7/memory.max", "2000\n"}, {V2 "job_7/cpu.max", "200000 50000\n"}, {V2 "job_8/memory.max", "5\n"}}},
    {"memory.high, and less than a core", {1000, 1},
     {{GROUPS, "0::/a:b\n"}, {MOUNTS, V2_MOUNT},
      {V2 "a:b/memory.max", "2000\n"}, {V2 "a:b/memory.high", "1000\n"}, {V2 "a:b/cpu.max", "10000 100000\n"}}},
    {"version 1 without limits", {NO_LIMIT, NO_LIMIT},
     {{GROUPS, "4:memory:/\n2:cpu,cpuacct:/\n"}, {MOUNTS, V1_MOUNTS("/")},
      {MEMORY "memory.limit_in_bytes", "9223372036854771712\n"},
      {CPU "cpu.cfs_quota_us", "-1\n"}, {CPU "cpu.cfs_period_us", "100000\n"}}},
    {"version 1 beside an unused version 2", {4096, 3},
     {{GROUPS, "5:cpuset:/other\n4:memory:/job/step\n2:cpu,cpuacct:/job\n0::/\n"},
      {MOUNTS, V1_MOUNTS("/") "34 25 0:30 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"},
      {MEMORY "job/memory.limit_in_bytes", "4096\n"},
      {CPU "job/cpu.cfs_quota_us", "300000\n"}, {CPU "job/cpu.cfs_period_us", "100000\n"}}},
    {"a container's group is mounted at the root", {8192, 2},
     {{GROUPS, "4:memory:/docker/c1/inner\n2:cpu,cpuacct:/docker/c1\n"}, {MOUNTS, V1_MOUNTS("/docker/c1")},
      {MEMORY "inner/memory.limit_in_bytes", "8192\n"},
      {CPU "cpu.cfs_quota_us", "200000\n"}, {CPU "cpu.cfs_period_us", "100000\n"}}},
    {"an ancestor that a container cannot see", {1024, NO_LIMIT},
     {{GROUPS, "4:memory:/\n"}, {MOUNTS, V1_MOUNTS("/pod/c1")},
      {MEMORY "memory.stat", "cache 7\nhierarchical_memory_limit 1024\n"}}},
    {"a mount of another group", {NO_LIMIT, NO_LIMIT},
     {{GROUPS, "4:memory:/docker/c12\n"}, {MOUNTS, V1_MOUNTS("/docker/c1")},
      {MEMORY "memory.limit_in_bytes", "8192\n"}}},
    {"a space in the mount point, and lines that make no sense", {64, NO_LIMIT},
     {{GROUPS, "nonsense\n0::/a\n"}, {MOUNTS, "x\n - \n1 - cgroup2 a b\n1 2 0:3 / /my\\040groups rw - cgroup2 none rw\n"},
      {"my groups/a/memory.max", "64\n"}, {"my groups/a/cpu.max", "100 0\n"}, {"my groups/memory.max", ""}}},
};
/* clang-format on */

static void write_file(const char *root, const char *name, const char *content) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(content, file);
    assert_int_equal(fclose(file), 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void test_tree(void **state) {
    const Tree *tree = *state;
    char root[] = P_tmpdir "/linsweep-cgroup-XXXXXX";
    assert_non_null(mkdtemp(root));
    for (size_t i = 0; i < MOST_FILES && tree->files[i][0]; i++)
        write_file(root, tree->files[i][0], tree->files[i][1]);
    CgroupLimits limits = cgroup_limits(root);
    nftw(root, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    assert_int_equal(limits.memory, tree->expected.memory);
    assert_int_equal(limits.cores, tree->expected.cores);
}

int main(void) {
    struct CMUnitTest tests[LENGTH(trees)];
    for (size_t i = 0; i < LENGTH(trees); i++)
        tests[i] = (struct CMUnitTest){
            .name = trees[i].name, .test_func = test_tree, .initial_state = (void *)&trees[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
