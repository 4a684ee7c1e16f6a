#include <dirent.h>

#include "posix/descendants.h"
#include "posix/proc_linux.h"

/* -1 for a process that is gone. */
static pid_t parent_of(pid_t pid) {
  char text[STAT_BYTES];
  const char *fields = read_proc_file(pid, "stat", text, sizeof text) ? after_name(text) : NULL;
  return fields ? (pid_t)field(fields, PARENT) : -1;
}

/* /proc lists in ascending order. */
static bool holds(const PidList *list, pid_t pid) {
  return list->count > 0 && bsearch(&pid, list->pids, list->count, sizeof pid, compare_pids);
}

typedef enum { MEMBER, STRANGER, UNKNOWN } Kinship;

static Kinship kinship_of(pid_t pid, const Descendants *known, const Descendants *found) {
  if (pid == known->root) return STRANGER;
  for (; pid > 0; pid = parent_of(pid)) {
    if (pid == known->root || holds(&known->members, pid)) return MEMBER;
    if (holds(&known->strangers, pid) || holds(&found->strangers, pid)) return STRANGER;
  }
  return pid == 0 ? STRANGER : UNKNOWN; /* An ancestor has just died: ask again next time. */
}

/* Many kernels are built without /proc/PID/task/TID/children, so /proc is listed instead. Only a process not
   seen before costs a read. */
void descendants_refresh(Descendants *descendants) {
  DIR *proc = opendir("/proc");
  if (!proc) return;
  Descendants found = {.root = descendants->root};
  for (const struct dirent *entry = readdir(proc); entry; entry = readdir(proc)) {
    pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
    Kinship kinship = pid > 0 ? kinship_of(pid, descendants, &found) : UNKNOWN;
    if (kinship != UNKNOWN) pid_list_add(kinship == MEMBER ? &found.members : &found.strangers, pid);
  }
  closedir(proc);
  descendants_free(descendants);
  *descendants = found;
}

/* Returns false if the thread is gone, or the kernel keeps no such list. */
static bool add_children_of_thread(PidList *members, pid_t pid, pid_t thread) {
  char text[512];
  snprintf(text, sizeof text, "/proc/%d/task/%d/children", pid, thread);
  int fd = open(text, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return false;
  pid_t child = 0; /* Each ends in a space, and may span two reads. */
  for (ssize_t count = 0; (count = read(fd, text, sizeof text)) > 0;) {
    for (const char *digit = text; digit < text + count; digit++) {
      if (*digit == ' ') pid_list_add(members, child);
      child = *digit == ' ' ? 0 : 10 * child + (*digit - '0');
    }
  }
  close(fd);
  return true;
}

void descendants_follow(Descendants *descendants) {
  PidList *members = &descendants->members;
  members->count = 0;
  if (!add_children_of_thread(members, descendants->root, descendants->root)) {
    descendants_refresh(descendants);
    return;
  }
  for (size_t i = 0; i < members->count; i++) {
    pid_t pid = members->pids[i];
    DIR *threads = open_threads(pid);
    if (!threads) continue;
    for (pid_t thread = 0; (thread = next_thread(threads));) add_children_of_thread(members, pid, thread);
    closedir(threads);
  }
}

long newest_pid(void) {
  static int fd = -1;
  if (fd < 0) fd = open("/proc/sys/kernel/ns_last_pid", O_RDONLY | O_CLOEXEC);
  char text[16] = "";
  return fd >= 0 && pread(fd, text, sizeof text - 1, 0) > 0 ? strtol(text, NULL, 10) : 0;
}

int64_t resident_bytes_of(pid_t pid) {
  char text[128];
  const char *second_field = read_proc_file(pid, "statm", text, sizeof text) ? strchr(text, ' ') : NULL;
  return second_field ? strtoll(second_field, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}
