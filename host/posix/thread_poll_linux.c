#include <math.h>

#include "posix/hasten_linux.h"
#include "posix/proc_linux.h"
#include "posix/thread_poll.h"
#include "runtime.h"

static const double SHORTEST_STEP_S = 0.001, LONGEST_STEP_S = 0.008, LOOKS_PER_AGE = 64;
/* A short program would get too few looks, so they may cost more at first. */
static const double REST_PER_WORK = 20, EARLY_REST_PER_WORK = 4, EARLY_S = 0.016;
/* Or rounding would turn a step of one millisecond into two. */
static const double ROUNDING_MS = 0.001;

typedef struct {
  int living, ready;
} Count;

static void count_thread(Count *count, const char *fields) {
  count->living += fields && *fields != 'Z' && *fields != 'X';
  count->ready += fields && *fields == 'R';
}

static void count_process(Count *count, pid_t pid, int most) {
  char text[STAT_BYTES];
  const char *fields = read_stat(pid, pid, text);
  count_thread(count, fields);
  DIR *threads = field(fields, THREADS) > 1 ? open_threads(pid) : NULL;
  if (!threads) return;
  for (pid_t thread = 0; count->ready < most && (thread = next_thread(threads));) {
    if (thread != pid) count_thread(count, read_stat(pid, thread, text));
  }
  closedir(threads);
}

static Count count_all(ThreadPoll *poll) {
  Count count = {0};
  descendants_follow(&poll->processes);
  const PidList *members = &poll->processes.members;
  /* The youngest do the work. */
  for (size_t i = members->count; i-- > 0 && count.ready < poll->cores;) {
    count_process(&count, members->pids[i], poll->cores);
  }
  return count;
}

ThreadPoll thread_poll_start(pid_t spawner, const CpuSet *cpus) {
  if (process_together_obstacle(TOGETHER_TURNS)) return (ThreadPoll){0};
  CpuSet allowed = {0};
  process_allowed_cpus(&allowed);
  ThreadPoll poll = {.processes.root = spawner};
  for (int cpu = 0; cpu < PROCESS_MAX_CPUS; cpu++) poll.cores += (cpus ? cpus : &allowed)->has[cpu];
  /* Or on a busy machine we would get a core, and so look, mostly when the program gives one up. */
  ask_for_short_slices(true);
  poll.started_s = runtime_clock_s();
  /* Looks at fixed moments would always see a brief wait in one build, and never in another. The clock's
     nanoseconds serve as dice. */
  poll.due_s = poll.started_s + SHORTEST_STEP_S * fmod(poll.started_s * 1e6, 1);
  poll.looked_s = poll.due_s - SHORTEST_STEP_S;
  return poll;
}

int thread_poll_step(ThreadPoll *poll, Readiness *readiness) {
  if (!poll->cores) return -1;
  double now_s = runtime_clock_s();
  /* poll() counts whole milliseconds, so the first look is waited for here. */
  if (!readiness->is_known && now_s < poll->due_s) {
    nanosleep(&(struct timespec){.tv_nsec = (long)((poll->due_s - now_s) * 1e9)}, NULL);
    now_s = runtime_clock_s();
  }
  readiness->is_known = true;
  if (now_s >= poll->due_s) {
    double work_before_s = own_work_s(), stretch_s = now_s - poll->looked_s;
    Count count = count_all(poll);
    readiness->ready_s += stretch_s * count.ready;
    if (count.ready) readiness->active_s += stretch_s;
    if (count.living && !count.ready) readiness->waiting_s += stretch_s;
    double age_s = now_s - poll->started_s, work_s = own_work_s() - work_before_s;
    double step_s = fmin(fmax(age_s / LOOKS_PER_AGE, SHORTEST_STEP_S), LONGEST_STEP_S);
    poll->looked_s = now_s;
    poll->due_s = now_s + fmax(step_s, (age_s < EARLY_S ? EARLY_REST_PER_WORK : REST_PER_WORK) * work_s);
  }
  return (int)ceil((poll->due_s - now_s) * 1e3 - ROUNDING_MS);
}

void thread_poll_finish(ThreadPoll *poll) {
  if (poll->cores) ask_for_short_slices(false);
  descendants_free(&poll->processes);
}
