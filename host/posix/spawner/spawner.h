/* The parts of the spawner. */
#ifndef HOST_SPAWNER_SPAWNER_H
#define HOST_SPAWNER_SPAWNER_H

#include <sys/types.h>

#include "posix/spawner/protocol.h"

enum { JOBS_FD = 3, ORDERS_FD, NULL_FD, FIRST_FREE_FD };
enum { EXIT_NOT_STARTED = 127 };

/* watch.c: time limits and orders, served by signal handlers so that the timer can block in wait4. */
void watch_install(void);
void watch_begin(const Job *job, pid_t leader);
/* The leader has stopped, or gone on. Says whether that was none of our doing. */
bool watch_note_stop(bool stopped);
/* Says whether we killed the group, and if so sets `why`. */
bool watch_end(Ending *why);
bool watch_saw_suspension(void);
bool watch_is_cancelled(const Job *job);
/* Tells the main process whom to kill should we die. */
void watch_announce(const Targets *targets);
/* These are for turns.c, which blocks signals. Ctrl-Z overrules the first two. */
void watch_halt(bool halt); /* Stops or continues the program. */
void watch_rest(bool rest); /* Holds or runs its time limit. */
void watch_kill(void);
void watch_retarget(const Targets *targets); /* Signals those from now on, and announces them. */

/* baton.c */
typedef struct {
  int from_previous, to_next;
  struct {
    int players;  /* How many programs have not ended. */
    double cpu_s; /* Used so far by the one that played last. */
  } carries;
} Baton;

void baton_pass(const Baton *baton);
/* Both wait for it, and return false if the ring has broken. The second lets it go round once first, which
   shows that all are ready. */
bool baton_take(Baton *baton);
bool baton_await_start(Baton *baton, const Job *job);

/* turns.c. Call it with the baton in hand. */
void take_turns(const Job *job, char **argv, char **env, Baton *baton, Report *report);

/* timer.c */
/* With a `baton`, passes that on once the program has started. */
void time_program(const Job *job, char **argv, char **env, const Baton *baton, Report *report);
double stopwatch_s(void);
/* Sets the report's error. A leader that is returned all the same must still be reaped. */
pid_t timer_start(const Job *job, char **argv, char **env, Report *report);
void timer_note_stop(int status, Report *report);
void timer_conclude(const Job *job, pid_t leader, int status, Report *report);
void usage_add(Usage *usage, const struct rusage *part);

/* tracer/ on Linux. Elsewhere the program just runs. Returns what it touched, as in Execution, or NULL. */
const char *trace_program(const Job *job, char **argv, char **env, Report *report);

/* keep.c */
void keep_leftovers(pid_t leader, const int fds[JOB_FDS]);

/* system_linux.c and system_darwin.c */
void system_prepare(void);
/* NULL gives back the cpus that we started with. Returns an errno value, or 0. */
int system_pin(const CpuSet *cpus);
/* Asks to be run promptly when we wake on a busy cpu. A child would inherit that. */
void system_hasten(bool hasten);
int64_t system_peak_bytes(const struct rusage *usage);
int64_t system_disk_read_bytes(const struct rusage *usage);

typedef enum { LEFTOVERS_NONE, LEFTOVERS_ENDED, LEFTOVERS_SURVIVED } Leftovers;
/* These are about what the reaped `leader` left behind. It is 0 if its group is known to be empty. */
bool system_has_leftovers(pid_t leader);
void system_signal_leftovers(pid_t leader, int number);
/* Adds what that had used to `usage`. */
Leftovers system_end_leftovers(pid_t leader, Usage *usage);

#endif
