// The cache of compiled objects: a folder that only its user may touch, with a file for each entry.
// A file is named by the hash of its key, and holds a checksum, the whole key and the value, so
// neither damage nor a collision can pass unseen. Entries appear by renaming, and those longest
// unused go when the folder grows too large.
#include "exec/code.h"
#include "ir/context.h"
#include "support/file.h"
#include "support/interrupts.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_CACHE_BYTES = 256 << 20 };

typedef struct {
  uint64_t checksum; // of all that follows it
  uint64_t key_size;
} entry_header;

// NULL if there is no folder, or if others could put code into it.
static const char *open_folder(th_context *context) {
  const char *root = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  if (!root || root[0] != '/')
    root = home && *home ? th_context_format(context, "%s/.cache", home) : NULL;
  if (!root)
    return NULL;
  const char *folder = th_context_format(context, "%s/tinyhlo", root);
  mkdir(root, 0700);
  mkdir(folder, 0700);
  struct stat status;
  bool is_private = stat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
                    status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
  return is_private ? folder : NULL;
}

static const char *entry_path(th_context *context, const char *folder, th_text key) {
  return th_context_format(context, "%s/%016llx", folder,
                           (unsigned long long)th_hash_bytes(0, key.at, key.size));
}

static uint64_t checksum(const th_buffer *entry) {
  return th_hash_bytes(0, entry->at + sizeof(uint64_t), entry->size - sizeof(uint64_t));
}

static bool holds(const th_buffer *entry, th_text key) {
  entry_header header;
  if (entry->size < sizeof header + key.size)
    return false;
  memcpy(&header, entry->at, sizeof header);
  return header.checksum == checksum(entry) && header.key_size == key.size &&
         memcmp(entry->at + sizeof header, key.at, key.size) == 0;
}

bool th_cache_fetch(th_context *context, th_text key, th_buffer *value) {
  const char *folder = open_folder(context);
  if (!folder)
    return false;
  const char *path = entry_path(context, folder, key);
  th_buffer entry = th_context_buffer(context);
  bool is_found = th_buffer_read_file(&entry, path) && holds(&entry, key);
  if (is_found) {
    size_t start = sizeof(entry_header) + key.size;
    th_buffer_add_bytes(value, entry.at + start, entry.size - start);
    utimensat(AT_FDCWD, path, NULL, 0);
  }
  th_buffer_free(&entry);
  return is_found;
}

typedef struct {
  const char *name;
  int64_t size;
  time_t last_use;
} listed_file;

static int latest_first(const void *a, const void *b) {
  time_t a_time = ((const listed_file *)a)->last_use, b_time = ((const listed_file *)b)->last_use;
  return (a_time < b_time) - (a_time > b_time);
}

static void evict(th_context *context, const char *folder) {
  DIR *listing = opendir(folder);
  if (!listing)
    return;
  th_arena arena = th_context_scratch(context);
  TH_VECTOR(listed_file) files = {0};
  struct stat status;
  for (struct dirent *item = readdir(listing); item; item = readdir(listing))
    if (fstatat(dirfd(listing), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        S_ISREG(status.st_mode)) {
      const char *name = th_arena_copy(&arena, item->d_name, strlen(item->d_name) + 1);
      TH_PUSH(&arena, &files, (listed_file){name, status.st_size, status.st_mtime});
    }
  if (files.count)
    qsort(files.at, (size_t)files.count, sizeof *files.at, latest_first);
  int64_t total = 0;
  for (int i = 0; i < files.count; i++) {
    total += files.at[i].size;
    if (total > MAX_CACHE_BYTES)
      unlinkat(dirfd(listing), files.at[i].name, 0);
  }
  closedir(listing);
  th_arena_free(&arena);
}

void th_cache_store(th_context *context, th_text key, th_text value) {
  const char *folder = open_folder(context);
  if (!folder)
    return;
  entry_header header = {.key_size = key.size};
  th_buffer entry = th_context_buffer(context);
  th_buffer_add_bytes(&entry, &header, sizeof header);
  th_buffer_add_bytes(&entry, key.at, key.size);
  th_buffer_add_bytes(&entry, value.at, value.size);
  header.checksum = checksum(&entry);
  memcpy(entry.at, &header, sizeof header);

  const char *path = entry_path(context, folder, key);
  char *temporary = (char *)th_context_format(context, "%s-XXXXXX", path);
  th_interrupts interrupts;
  th_interrupts_defer(&interrupts);
  if (!th_write_all(mkostemp(temporary, O_CLOEXEC), th_buffer_text(&entry)) ||
      rename(temporary, path) != 0)
    unlink(temporary);
  th_interrupts_allow(&interrupts);
  th_buffer_free(&entry);
  evict(context, folder);
}
