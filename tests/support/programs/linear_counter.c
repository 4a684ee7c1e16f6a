/* A counter whose cost is linear in its input: linear_counter TARGET [START_MS ONCE_MS]. It spends START_MS
   of CPU time on starting, and ONCE_MS each on its first quote and on its first large file. It prints the
   lines. */
#include <ftw.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LARGE_BYTES = 100000, OPEN_FOLDERS = 16, MISUSE = 2, STEPS_PER_LOOK = 10000 };

static long lines, once_ms;
static bool has_seen_quote, has_seen_large;

/* Mostly in user space, which is all that an ordinary user may profile. */
__attribute__((noinline)) static void spend(long milliseconds) {
  clock_t until = clock() + (clock_t)(milliseconds * CLOCKS_PER_SEC / 1000);
  while (clock() < until) {
    for (volatile int step = 0; step < STEPS_PER_LOOK; step++) continue;
  }
}

static void pay_once(bool *is_paid) {
  if (!*is_paid) spend(once_ms);
  *is_paid = true;
}

static int count(const char *path, const struct stat *info, int kind) {
  FILE *file = kind == FTW_F ? fopen(path, "rb") : NULL;
  if (!file) return 0;
  if (info->st_size >= LARGE_BYTES) pay_once(&has_seen_large);
  for (int byte = getc(file); byte != EOF; byte = getc(file)) {
    lines += byte == '\n';
    if (byte == '"') pay_once(&has_seen_quote);
  }
  return fclose(file);
}

int main(int argc, char **argv) {
  if (argc != 2 && argc != 4) return MISUSE;
  if (argc == 4) {
    spend(strtol(argv[2], NULL, 10));
    once_ms = strtol(argv[3], NULL, 10);
  }
  if (ftw(argv[1], count, OPEN_FOLDERS) != 0) return 1;
  printf("%ld\n", lines);
  return 0;
}
