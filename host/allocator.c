#include "allocator.h"

#include <stdlib.h>
#if defined(__GLIBC__)
#include <malloc.h>
#endif

/* Never touched, so it costs address space alone. */
enum { RESERVE_BYTES = 1024 * 1024 };

static void *reserve;
static bool ran_out;
static size_t refused_size; /* Of the latest request that failed, until that is granted after all. */

static void give_up(void) {
  ran_out = true;
  free(reserve);
  reserve = NULL;
}

/* Once refused, Lua collects its garbage and asks again; its string buffers ask only once. */
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  (void)context;
  (void)old_size;
  if (size == 0) {
    free(block);
    return NULL;
  }
  void *granted = realloc(block, size);
  if (!granted) {
    if (refused_size) give_up();
    refused_size = size;
  } else if (size == refused_size) {
    refused_size = 0;
  }
  return granted;
}

void allocator_install(lua_State *L) {
#if defined(__GLIBC__)
  /* The collector frees small blocks by the thousand, and merging them from the fast bins costs more than
   * those save. */
  mallopt(M_MXFAST, 0);
#endif
  reserve = malloc(RESERVE_BYTES);
  lua_setallocf(L, allocate, NULL);
}

int allocator_raise(lua_State *L) {
  give_up();
  lua_pushliteral(L, "not enough memory");
  return lua_error(L);
}

bool allocator_ran_out(void) { return ran_out || refused_size; }
