/* Resident sizes are cheap to read, but count a shared page in every process. Proportional sizes count it
   once, but take a walk through the page tables. So each process has a share that it is known to hold, which
   follows its resident size, and the walk is taken only when the rest could matter. The sum never errs
   upwards. */
#include <math.h>

#include "posix/joint_memory.h"
#include "posix/proc_linux.h"
#include "process.h"
#include "runtime.h"

static const double SHORTEST_STEP_S = 0.004, LONGEST_STEP_S = 0.025, LOOKS_PER_AGE = 8;
static const double REST_PER_WORK = 100;
/* Files up to this are taken for the libraries that all have in common. */
static const int64_t LIBRARY_BYTES = 4 << 20, LEAST_DOUBT_BYTES = 1 << 20;

/* In bytes. `files` includes shared memory. All are 0 for a process that is gone. */
typedef struct {
  int64_t mapped, anonymous, files;
} Sizes;

typedef struct Holder {
  pid_t pid;
  bool has_executed; /* Before that, its memory may be its parent's. */
  bool borrows;      /* After vfork it has no memory of its own. */
  Sizes resident, share;
} Holder;

/* Kept between executions, since the first list of the system's processes is the dear one. */
static Descendants processes;

static int64_t clamp(int64_t value, int64_t most) { return value < 0 ? 0 : value > most ? most : value; }

static Sizes resident_sizes(pid_t pid) {
  char text[128] = "", *rest = text;
  read_proc_file(pid, "statm", text, sizeof text);
  int64_t page_bytes = sysconf(_SC_PAGESIZE), mapped = strtoll(rest, &rest, 10);
  int64_t resident = strtoll(rest, &rest, 10), files = strtoll(rest, &rest, 10);
  return (Sizes){mapped * page_bytes, (resident - files) * page_bytes, files * page_bytes};
}

static int64_t labelled_bytes(const char *text, const char *label) {
  const char *line = strstr(text, label);
  return line ? strtoll(line + strlen(label), NULL, 10) * 1024 : 0;
}

static void read_share(Holder *holder) {
  char text[1024];
  if (holder->borrows || !read_proc_file(holder->pid, "smaps_rollup", text, sizeof text)) return;
  holder->share.files = labelled_bytes(text, "\nPss_File:") + labelled_bytes(text, "\nPss_Shmem:");
  holder->share.anonymous = labelled_bytes(text, "\nPss:") - holder->share.files;
  holder->resident.anonymous = labelled_bytes(text, "\nAnonymous:");
}

static void update(Holder *holder) {
  enum { FORKED_WITHOUT_EXEC = 0x40 };
  char text[STAT_BYTES];
  Sizes now = resident_sizes(holder->pid);
  bool may_have_executed = !holder->has_executed && now.mapped != holder->resident.mapped;
  const char *fields = may_have_executed ? read_stat(holder->pid, holder->pid, text) : NULL;
  /* What a process gains is its own. What it had when first seen may not be. */
  int64_t share =
    holder->resident.mapped ? holder->share.anonymous + now.anonymous - holder->resident.anonymous : 0;
  if (fields && field(fields, FLAGS) & FORKED_WITHOUT_EXEC) {
    /* After a fork the two would differ, since the child has to fault its code in again. */
    Sizes parent = resident_sizes((pid_t)field(fields, PARENT));
    holder->borrows = parent.mapped == now.mapped && parent.files == now.files;
  } else if (fields) {
    *holder = (Holder){.pid = holder->pid, .has_executed = true};
    share = now.anonymous;
  }
  holder->resident = holder->borrows ? (Sizes){0} : now;
  holder->share.anonymous = clamp(share, holder->resident.anonymous);
  holder->share.files = clamp(holder->share.files, holder->resident.files);
}

/* Sets `doubt_bytes` to about how much more they may hold. */
static int64_t add_up(JointMemory *joint, int64_t *doubt_bytes) {
  int64_t anonymous = 0, file_shares = 0, most_files = 0, large_files = 0, unshared = 0;
  for (Holder *holder = joint->holders; holder < joint->holders + joint->holder_count; holder++) {
    update(holder);
    anonymous += holder->share.anonymous;
    unshared += holder->resident.anonymous - holder->share.anonymous;
    file_shares += holder->share.files;
    if (holder->resident.files > most_files) most_files = holder->resident.files;
    if (holder->resident.files > LIBRARY_BYTES) large_files += holder->resident.files;
  }
  /* Strangers take their part of a file's pages, so the shares may be less than what one process holds. */
  int64_t files = file_shares > most_files ? file_shares : most_files;
  *doubt_bytes = unshared + clamp(large_files - files, INT64_MAX);
  return anonymous + files;
}

/* A fork under way has its pid but is not listed yet, so it takes two listings to be sure. */
static void relist(JointMemory *joint) {
  long newest = newest_pid();
  if (newest && newest == joint->newest_pids[0] && newest == joint->newest_pids[1]) return;
  joint->newest_pids[1] = joint->newest_pids[0];
  joint->newest_pids[0] = newest;
  descendants_follow(&processes);
  PidList *members = &processes.members;
  Holder *holders = members->count ? calloc(members->count, sizeof *holders) : NULL;
  if (!holders) return;
  qsort(members->pids, members->count, sizeof *members->pids, compare_pids);
  size_t count = 0, known = 0;
  for (size_t i = 0; i < members->count; i++) {
    pid_t pid = members->pids[i];
    if (count && holders[count - 1].pid == pid) continue; /* It changed parents while we listed. */
    while (known < joint->holder_count && joint->holders[known].pid < pid) known++;
    bool is_known = known < joint->holder_count && joint->holders[known].pid == pid;
    holders[count++] = is_known ? joint->holders[known] : (Holder){.pid = pid};
  }
  free(joint->holders);
  joint->holders = holders;
  joint->holder_count = count;
}

static void look(JointMemory *joint, double now_s, int64_t *most_bytes) {
  double before_s = own_work_s();
  relist(joint);
  int64_t doubt_bytes = 0, bytes = joint->holder_count > 1 ? add_up(joint, &doubt_bytes) : 0;
  double listed_s = own_work_s();
  double step_s = fmin(fmax((now_s - joint->started_s) / LOOKS_PER_AGE, SHORTEST_STEP_S), LONGEST_STEP_S);
  joint->due_s = now_s + fmax(step_s, REST_PER_WORK * (listed_s - before_s));
  if (bytes > *most_bytes) *most_bytes = bytes;
  if (doubt_bytes < LEAST_DOUBT_BYTES || bytes + doubt_bytes <= *most_bytes || now_s < joint->sharing_due_s)
    return;

  for (size_t i = 0; i < joint->holder_count; i++) read_share(&joint->holders[i]);
  /* One that ended meanwhile has left its share to those read after it. This drops its own. */
  bytes = add_up(joint, &doubt_bytes);
  if (bytes > *most_bytes) *most_bytes = bytes;
  joint->sharing_due_s = now_s + REST_PER_WORK * (own_work_s() - listed_s);
}

JointMemory joint_memory_start(pid_t spawner) {
  bool is_first = !processes.root;
  processes.root = spawner;
  if (is_first) descendants_follow(&processes);
  double now_s = runtime_clock_s();
  return (JointMemory){.spawner = spawner, .started_s = now_s, .due_s = now_s + SHORTEST_STEP_S};
}

int joint_memory_step(JointMemory *joint, int64_t *most_bytes) {
  if (!joint->spawner) return -1;
  double now_s = runtime_clock_s();
  if (now_s >= joint->due_s) {
    /* What rules out turns is a /proc that shows other processes than ours. */
    if (!joint->holder_count && process_together_obstacle(TOGETHER_TURNS)) return -1;
    look(joint, now_s, most_bytes);
  }
  return (int)ceil((joint->due_s - now_s) * 1e3);
}
