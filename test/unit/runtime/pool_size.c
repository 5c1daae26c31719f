// Reads quotas from copies of the files of /proc and /sys.
#include "runtime/pool.h"
#include "unit.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define SELF "proc/self/cgroup"
#define V1 "sys/fs/cgroup/cpu/"
#define V2 "sys/fs/cgroup/"

static const struct {
  int64_t processors;
  const char *files[11]; // paths and contents
} systems[] = {
    {INT64_MAX, {NULL}},
    {INT64_MAX, {SELF, "0::/\n", V2 "cpu.max", "max 100000\n"}},
    {3, {SELF, "0::/\n", V2 "cpu.max", "250000 100000\n"}},
    {1, {SELF, "0::/a:b\n", V2 "a:b/cpu.max", "1000 100000\n"}},
    {2,
     {SELF, "0::/a/b/c\n", V2 "a/cpu.max", "200000 100000\n", V2 "a/b/cpu.max", "max 100000\n",
      V2 "a/b/c/cpu.max", "800000 100000\n"}},
    {INT64_MAX,
     {SELF, "1:cpu:/\n", V1 "cpu.cfs_quota_us", "-1\n", V1 "cpu.cfs_period_us", "100000\n"}},
    {4,
     {SELF, "3:cpuset:/other\n2:cpuacct,cpu:/job\n0::/\n", V1 "job/cpu.cfs_quota_us", "200000\n",
      V1 "job/cpu.cfs_period_us", "50000\n", V1 "other/cpu.cfs_quota_us", "1\n",
      V1 "other/cpu.cfs_period_us", "1\n"}},
    // A container sees its own cgroup at the root.
    {2,
     {SELF, "4:cpu,cpuacct:/docker/abc\n", V1 "cpu.cfs_quota_us", "150000\n",
      V1 "cpu.cfs_period_us", "100000\n"}},
};

static void create_file(const char *root, const char *name, const char *contents) {
  char path[200];
  snprintf(path, sizeof path, "%s/%s", root, name);
  for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = 0;
    mkdir(path, 0700);
  }
  FILE *file = fopen(path, "w");
  ck_assert(file && fputs(contents, file) >= 0 && fclose(file) == 0);
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

LOOP_TEST(takes_the_least_quota_of_the_cgroups_above, sizeof systems / sizeof *systems) {
  char root[] = "/tmp/tinyhlo-test-XXXXXX";
  ck_assert(mkdtemp(root));
  for (const char *const *file = systems[_i].files; *file; file += 2)
    create_file(root, file[0], file[1]);
  int64_t processors = th_rt_cpu_quota(root);
  nftw(root, remove_file, 8, FTW_DEPTH | FTW_PHYS);
  ck_assert_int_eq(processors, systems[_i].processors);
}
