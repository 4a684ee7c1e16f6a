#ifndef HOST_POSIX_PROC_LINUX_H
#define HOST_POSIX_PROC_LINUX_H

#include <dirent.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Reads the start of /proc/PID/NAME as a string, and says whether there was any. */
static inline bool read_proc_file(pid_t pid, const char *name, char *text, size_t size) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return false;
  ssize_t count = read(fd, text, size - 1);
  close(fd);
  text[count > 0 ? count : 0] = '\0';
  return count > 0;
}

/* Fields of `stat`, numbered as in proc(5). */
enum {
  STATE = 3,
  PARENT = 4,
  FLAGS = 9,
  CHILDREN_USER_TICKS = 16,
  CHILDREN_SYSTEM_TICKS = 17,
  THREADS = 20,
  STAT_BYTES = 512
};

/* The fields from the state on, or NULL. The name before them may hold anything. */
static inline const char *after_name(const char *text) {
  const char *name_end = strrchr(text, ')');
  return name_end ? name_end + strlen(") ") : NULL;
}

static inline const char *read_stat(pid_t pid, pid_t thread, char text[STAT_BYTES]) {
  char name[32];
  snprintf(name, sizeof name, "task/%d/stat", thread);
  return read_proc_file(pid, name, text, STAT_BYTES) ? after_name(text) : NULL;
}

static inline long field(const char *fields, int number) {
  for (int at = STATE; fields && at < number; at++) fields = strchr(fields + 1, ' ');
  return fields ? strtol(fields, NULL, 10) : 0;
}

static inline DIR *open_threads(pid_t pid) {
  char path[32];
  snprintf(path, sizeof path, "/proc/%d/task", pid);
  return opendir(path);
}

/* The cpu time that we have used, by which a poll keeps its own cost down. */
static inline double own_work_s(void) {
  struct timespec used;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static inline int compare_pids(const void *a, const void *b) { return *(const pid_t *)a - *(const pid_t *)b; }

/* 0 at the end. */
static inline pid_t next_thread(DIR *threads) {
  const struct dirent *entry = NULL;
  while ((entry = readdir(threads)) && *entry->d_name == '.') continue;
  return entry ? (pid_t)strtol(entry->d_name, NULL, 10) : 0;
}

#endif
