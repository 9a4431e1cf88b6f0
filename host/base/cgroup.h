/* The limits that Linux control groups put on this process, as Slurm, Docker and systemd set them. */
#ifndef BASE_CGROUP_H
#define BASE_CGROUP_H

#include <stdint.h>

#define CGROUP_UNLIMITED UINT64_MAX

typedef struct {
    uint64_t memory; /* bytes, past which the process is killed or throttled */
    uint64_t cores;  /* that its quota of CPU time can keep busy, rounded up */
} CgroupLimits;

/* The tightest limits of the process's groups and their ancestors, in both versions of cgroups. What cannot
 * be read is no limit. `root` goes before every path, such as /proc/self/cgroup: it is "" except in a
 * test. */
CgroupLimits cgroup_limits(const char *root);

#endif
