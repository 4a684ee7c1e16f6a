/* Shows whether two programs ever ran at once: overlap FILE SIDE MS [MOVES [detach | vfork]]
   Its child spins for MS of cpu time, raising the count of SIDE (0 or 1) in the shared FILE, and prints how
   often the other side's count had moved since it last looked. In turns that is at most once a turn.
   The child may leave the group or, on Linux, hold its parent in vfork all along. */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define vfork fork /* All that it is there, and deprecated. */
#endif

enum { SIDES = 2, LOOKS = 1000, MISUSE = 2, MOST_MS = 10000 };

static long cpu_ms(void) { return (long)(clock() / (CLOCKS_PER_SEC / 1000)); }

/* On a crowded machine one turn may last for all of MS, so it goes on until it has seen MOVES. */
static long spin(atomic_long *ours, atomic_long *theirs, long ms, long least_moves) {
  long moves = 0, seen = *theirs;
  while (cpu_ms() < (moves < least_moves ? MOST_MS : ms)) {
    for (int i = 0; i < LOOKS; i++) {
      ++*ours;
      long now = *theirs;
      moves += now != seen;
      seen = now;
    }
  }
  return moves;
}

int main(int count, char **words) {
  if (count < 4) return MISUSE;
  int fd = open(words[1], O_RDWR | O_CREAT, 0666);
  if (fd < 0 || ftruncate(fd, SIDES * sizeof(atomic_long)) != 0) return EXIT_FAILURE;
  atomic_long *counts = mmap(NULL, SIDES * sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (counts == MAP_FAILED) return EXIT_FAILURE;
  long ms = strtol(words[3], NULL, 10), least_moves = count > 4 ? strtol(words[4], NULL, 10) : 0;
  const char *manner = count > 5 ? words[5] : "";
  int side = *words[2] == '1', status = 0;
  pid_t child = strcmp(manner, "vfork") == 0 ? vfork() : fork();
  if (child != 0) return child < 0 || wait(&status) < 0 || status != 0;
  if (strcmp(manner, "detach") == 0) setsid();
  dprintf(STDOUT_FILENO, "%ld\n", spin(&counts[side], &counts[!side], ms, least_moves));
  _exit(EXIT_SUCCESS);
}
