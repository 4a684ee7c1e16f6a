/* The spawners of programs that run together form a ring of pipes, round which one baton goes. A spawner that
   leaves the ring, or dies, closes its pipe, and so one after the other they all leave. */
#include <signal.h>

#include "posix/spawner/spawner.h"

void baton_pass(const Baton *baton) { write_all(baton->to_next, &baton->carries, sizeof baton->carries); }

bool baton_take(Baton *baton) {
  sigset_t none, before;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, &before); /* Orders are obeyed meanwhile. */
  bool taken = read_all(baton->from_previous, &baton->carries, sizeof baton->carries);
  sigprocmask(SIG_SETMASK, &before, NULL);
  return taken;
}

bool baton_await_start(Baton *baton, const Job *job) {
  baton->carries.players = job->players;
  if (!job->starts && !baton_take(baton)) return false;
  baton_pass(baton);
  return baton_take(baton);
}
