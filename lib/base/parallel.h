/* parallel.h - independent jobs on all cores, and how one thread asks another to give up a long one. */
#ifndef RP_BASE_PARALLEL_H
#define RP_BASE_PARALLEL_H

#include "base/error.h"

#include <stdatomic.h>

/* The cores that this process may use, or the number in the environment variable RP_THREADS. */
size_t rp_thread_count(void);
/* Calls job(context, i) for every i below `count`, in any order, and returns when all are done.
 * It cannot fail: work for which no thread can be started is done by the caller's. */
void rp_parallel_for(size_t count, void (*job)(void *context, size_t index), void *context);

/* The calling thread is interrupted once *flag is set. The flag is borrowed until NULL replaces it. */
void rp_interrupt_watch(const atomic_bool *flag);
/* Fails if the calling thread is interrupted. A pass over a whole song calls it now and then. */
bool rp_may_go_on(rp_error *err);

#endif
