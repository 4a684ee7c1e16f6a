/* One program's turns. Each program has a spawner of its own, and the one that holds the baton lets its
   program run. Signals are blocked but in nap(), so that watch.c's handlers never cut in. */
#include <signal.h>
#include <sys/select.h>
#include <sys/wait.h>

#include "posix/spawner/spawner.h"
#include "posix/spawner/tree.h"

/* A program that waits this long may be waiting for a stopped one, for a lock say. */
static const double LONGEST_IDLE_S = 1;
static const double LONGEST_STOPPING_S = 0.25, SUSPENDED_POLL_S = 0.1;
/* Only the leader's stop is reported to us, and not while it waits in vfork for a child that is stopped. */
static const double STOP_POLL_S = 250e-6, CHILD_STOP_POLL_S = 20e-6;

typedef struct {
  const Job *job;
  Report *report;
  Baton *baton;
  Tree tree;
  int status;
  bool ended;
  bool halted;         /* We have told it to stop. */
  bool leader_stopped; /* As last reported, whoever did it. */
  double cpu_s;        /* At the last look. */
} Player;

static void do_nothing(int number) { (void)number; }

/* Otherwise each SIGCONT would wake us, to take a cpu from the program. */
static void wake_on_stops(bool wanted) {
  struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART | (wanted ? 0 : SA_NOCLDSTOP)};
  sigaction(SIGCHLD, &action, NULL);
}

/* Until a signal comes, or that long. */
static void nap(double seconds) {
  sigset_t none;
  sigemptyset(&none);
  struct timespec wait = {.tv_sec = (time_t)seconds};
  wait.tv_nsec = (long)((seconds - (double)wait.tv_sec) * 1e9);
  pselect(0, NULL, NULL, NULL, &wait, &none);
}

static void note_stop(Player *player, int status) {
  bool stopped = !WIFCONTINUED(status);
  if (stopped == player->leader_stopped) return;
  player->leader_stopped = stopped;
  if (player->halted) {
    player->report->stopped |= !stopped; /* Someone let it run out of turn. */
  } else {
    timer_note_stop(status, player->report);
  }
}

/* Says whether the leader has ended. */
static bool reap(Player *player) {
  while (!player->ended) {
    int status = 0;
    struct rusage usage;
    pid_t pid = wait4(-1, &status, WNOHANG | WUNTRACED | WCONTINUED, &usage);
    if (pid <= 0) break;
    if (WIFEXITED(status) || WIFSIGNALED(status)) {
      usage_add(&player->report->usage, &usage);
      player->ended = pid == player->tree.targets.leader;
      player->status = status;
    } else if (pid == player->tree.targets.leader) {
      note_stop(player, status);
    }
  }
  return player->ended;
}

/* Says whether a process has newly left the group, or one that had is gone. */
static bool follow_strays(Player *player) {
  if (!tree_retarget(&player->tree)) return false;
  watch_retarget(&player->tree.targets);
  return true;
}

static void note_activity(Turns *turns, Activity activity, double seconds) {
  if (activity != RUNNING) turns->idle_s += seconds;
  if (activity == BLOCKED) turns->blocked_s += seconds;
}

/* Lets it run until its turn may end. A sleep or a read would go on for free during the others' turns, so
   that is when it has used half a turn of cpu time and is running at that very moment. */
static void play(Player *player, double since_s) {
  const double turn_s = player->job->turn_s;
  Report *report = player->report;
  double used_s = 0, looked_s = since_s, active_s = since_s;
  for (double due_s = since_s + turn_s;;) {
    double now_s = stopwatch_s();
    nap(due_s > now_s ? due_s - now_s : 0);
    if (reap(player)) return;
    if ((now_s = stopwatch_s()) < due_s) continue;

    double cpu_s = report->usage.user_s + report->usage.system_s;
    Activity activity = tree_look(&player->tree, 0, &cpu_s);
    if (cpu_s > player->cpu_s) used_s += cpu_s - player->cpu_s;
    player->cpu_s = cpu_s;
    note_activity(&report->turns, activity, now_s - looked_s);
    looked_s = now_s;
    due_s = now_s + turn_s / 2;

    if (player->leader_stopped) {
      /* By Ctrl-Z, which must reach new strays too, or by itself. Ending that is up to watch.c. */
      follow_strays(player);
      active_s = now_s;
      due_s = now_s + SUSPENDED_POLL_S;
    } else if (activity == RUNNING && used_s >= turn_s / 2) {
      return;
    } else if (now_s - active_s > LONGEST_IDLE_S && player->baton->carries.players > 1) {
      report->turns.stalled++;
      return;
    } else if (activity != RUNNING) {
      follow_strays(player);
    }
  }
}

static void resume(Player *player) {
  wake_on_stops(false);
  player->halted = player->leader_stopped = false;
  watch_halt(false);
}

/* Stops every process, and sets `when_s` to when the last was found stopped or the leader ended. The look
   that confirms it is off the clock, or a program would pay for each of its processes. Returns false, with
   the program running, if that takes too long. */
static bool halt(Player *player, double *when_s) {
  wake_on_stops(true);
  player->halted = true;
  double asked_s = stopwatch_s(), looked_s = asked_s;
  do {
    watch_halt(true);
    /* Ever more rarely: on a busy machine each look takes the cpu that it needs in order to stop. */
    double waited_s = looked_s - asked_s;
    nap(player->leader_stopped ? CHILD_STOP_POLL_S + waited_s / 4 : STOP_POLL_S + 2 * waited_s);
    reap(player);
    *when_s = stopwatch_s();
    if (player->ended) return true;
    Activity activity =
      tree_look(&player->tree, player->leader_stopped ? player->tree.targets.leader : 0, NULL);
    if (!follow_strays(player) && activity == AT_REST) return true;
    if (activity == BLOCKED) note_activity(&player->report->turns, activity, *when_s - looked_s);
    looked_s = *when_s;
  } while (*when_s - asked_s < LONGEST_STOPPING_S);
  player->report->turns.unstoppable++;
  resume(player);
  return false;
}

/* The last program left still takes turns, so that being stopped costs each the same share of its time. */
static void finish_turn(Player *player, double started_s) {
  double ended_s = started_s;
  do {
    play(player, ended_s);
    ended_s = stopwatch_s();
  } while (!player->ended && !halt(player, &ended_s));
  player->report->usage.wall_s += ended_s - started_s;
  player->report->turns.count++;
  player->baton->carries.cpu_s = player->cpu_s;
  watch_rest(true);
}

/* On a busy machine some turns get more of the cpus than others. A program that got ahead so would end early,
   and leave the other to run on alone in whatever mood the machine is then. */
static bool is_ahead(const Player *player) {
  return player->cpu_s > player->baton->carries.cpu_s + player->job->turn_s;
}

/* Says whether the ring held. */
static bool keep_playing(Player *player) {
  for (bool sits_out = false; !player->ended;) {
    baton_pass(player->baton);
    if (!baton_take(player->baton)) {
      watch_kill();
      while (!reap(player)) nap(LONGEST_IDLE_S);
      return false;
    }
    if (reap(player)) break;
    /* Never twice running, since the other may be waiting for it. */
    sits_out = !sits_out && is_ahead(player);
    if (sits_out) continue;
    watch_rest(false);
    double started_s = stopwatch_s();
    resume(player);
    finish_turn(player, started_s);
  }
  return true;
}

/* Says whether the others may go on. */
static bool run_program(Player *player, char **argv, char **env) {
  Report *report = player->report;
  tree_open(&player->tree);
  wake_on_stops(false);
  double started_s = stopwatch_s();
  pid_t leader = timer_start(player->job, argv, env, report);
  bool held = false;
  if (leader > 0) {
    watch_begin(player->job, leader);
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    system_hasten(true);
    tree_adopt(&player->tree, leader);
    finish_turn(player, started_s);
    held = keep_playing(player);
    /* Where orphans are not ours, nothing else would find a stray that we have stopped. */
    if (player->halted) targets_signal_strays(&player->tree.targets, SIGKILL);
    timer_conclude(player->job, leader, player->status, report);
    watch_retarget(&(Targets){0});
    sigprocmask(SIG_SETMASK, &before, NULL);
  }
  signal(SIGCHLD, SIG_DFL);
  system_hasten(false);
  tree_close(&player->tree);
  return held && !report->error;
}

void take_turns(const Job *job, char **argv, char **env, Baton *baton, Report *report) {
  Player player = {.job = job, .report = report, .baton = baton};
  if (!run_program(&player, argv, env) || --baton->carries.players == 0) return;
  do {
    baton_pass(baton);
  } while (baton_take(baton));
}
