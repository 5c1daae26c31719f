// How many threads are worth having: one for each processor that the process may run on, but no
// more than the CPU quota of its cgroup, or of any cgroup above that, can keep busy.
//
// A container often has its own cgroup mounted as the root, under a path that names the host's
// hierarchy. Going up through that path reaches the right files then too.
#include "runtime/pool.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// A file that cannot be read is empty.
static void read_text(const char *folder, const char *name, char *text, size_t capacity) {
  char path[PATH_MAX];
  bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
  int descriptor = fits ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  ssize_t size = descriptor < 0 ? 0 : read(descriptor, text, capacity - 1);
  text[size < 0 ? 0 : size] = 0;
  if (descriptor >= 0)
    close(descriptor);
}

// Version 2 has "QUOTA PERIOD" in one file. No quota is "max" there, and -1 in version 1.
static int64_t quota_of(const char *folder, bool is_version_1) {
  char text[64], *rest;
  read_text(folder, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", text, sizeof text);
  int64_t quota = strtoll(text, &rest, 10);
  if (quota <= 0)
    return INT64_MAX;
  if (is_version_1)
    read_text(folder, "cpu.cfs_period_us", rest = text, sizeof text);
  int64_t period = strtoll(rest, NULL, 10);
  return period > 0 ? (quota - 1) / period + 1 : INT64_MAX;
}

static int64_t least_quota(const char *root, const char *group, bool is_version_1) {
  char folder[PATH_MAX];
  const char *mount = is_version_1 ? "/sys/fs/cgroup/cpu" : "/sys/fs/cgroup";
  if (snprintf(folder, sizeof folder, "%s%s%s", root, mount, group[1] ? group : "") >=
      (int)sizeof folder)
    return INT64_MAX;
  int64_t least = quota_of(folder, is_version_1);
  for (char *slash; (slash = strrchr(folder + strlen(root) + strlen(mount), '/'));) {
    *slash = 0;
    least = th_rt_min(least, quota_of(folder, is_version_1));
  }
  return least;
}

// Each line is "NUMBER:CONTROLLERS:PATH". Version 2 lists no controllers, and has the CPU's only if
// version 1 does not.
int64_t th_rt_cpu_quota(const char *root) {
  char text[8192], *next;
  const char *unified = NULL;
  read_text(root, "proc/self/cgroup", text, sizeof text);
  for (char *line = strtok_r(text, "\n", &next); line; line = strtok_r(NULL, "\n", &next)) {
    const char *name = strchr(line, ':'), *end = name ? strstr(name + 1, ":/") : NULL;
    if (end && end == name + 1)
      unified = end + 1;
    for (; end && name < end; name += 1 + strcspn(name + 1, ",:"))
      if (strcspn(name + 1, ",:") == 3 && strncmp(name + 1, "cpu", 3) == 0)
        return least_quota(root, end + 1, true);
  }
  return unified ? least_quota(root, unified, false) : INT64_MAX;
}

int64_t th_rt_usable_processors(void) {
  cpu_set_t allowed;
  int64_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                      ? CPU_COUNT(&allowed)
                      : sysconf(_SC_NPROCESSORS_ONLN);
  return count > 1 ? th_rt_min(count, th_rt_cpu_quota("")) : 1;
}
