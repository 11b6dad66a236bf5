#include "base/parallel.h"

#include "base/os.h"

#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

enum { MAX_THREADS = 256 };

typedef struct queue {
    atomic_size_t next;
    size_t count;
    void (*job)(void *, size_t);
    void *context;
    locale_t locale; /* the caller's, which a new thread would not have */
} queue;

size_t rp_thread_count(void)
{
    const char *setting = getenv("RP_THREADS");
    long count = setting ? strtol(setting, NULL, 10) : 0;
    if (count < 1)
        count = (long)rp_os_core_count();
    return count > MAX_THREADS ? MAX_THREADS : (size_t)count;
}

static void *work(void *argument)
{
    queue *jobs = argument;
    uselocale(jobs->locale);
    for (size_t index = jobs->next++; index < jobs->count; index = jobs->next++)
        jobs->job(jobs->context, index);
    return NULL;
}

void rp_parallel_for(size_t count, void (*job)(void *context, size_t index), void *context)
{
    queue jobs = {.count = count, .job = job, .context = context, .locale = uselocale((locale_t)0)};
    pthread_t threads[MAX_THREADS];
    size_t wanted = rp_thread_count(), started = 0;
    while (started + 1 < wanted && started + 1 < count &&
           pthread_create(&threads[started], NULL, work, &jobs) == 0)
        started++;
    work(&jobs);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
}

static _Thread_local const atomic_bool *watched;

void rp_interrupt_watch(const atomic_bool *flag)
{
    watched = flag;
}

bool rp_may_go_on(rp_error *err)
{
    return !watched || !*watched || rp_fail(err, "interrupted");
}
