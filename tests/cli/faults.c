/* Preloaded into a tool, this fails allocation number FAULT_AT. At exit it prints how many allocations were
 * asked for and how many blocks are still held. */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *block, size_t size) __asm__("__libc_realloc");
void *real_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");
void real_free(void *block) __asm__("__libc_free");

static atomic_long asked, held;
static long fault_at = -1; /* until the libraries have started */

__attribute__((constructor)) static void start(void)
{
    const char *setting = getenv("FAULT_AT");
    fault_at = setting ? strtol(setting, NULL, 10) : 0;
}

__attribute__((destructor)) static void finish(void)
{
    dprintf(STDERR_FILENO, "\nfaults: %ld %ld\n", (long)asked, (long)held);
}

/* libsndfile crashes if an allocation fails while it reads a header, so its own never do. */
#define must_fail() must_fail_for(__builtin_return_address(0))
static bool must_fail_for(const void *caller)
{
    Dl_info place;
    if (fault_at < 0 || ++asked != fault_at ||
        (dladdr(caller, &place) && strstr(place.dli_fname, "libsndfile")))
        return false;
    errno = ENOMEM;
    return true;
}

static void *counted(void *block)
{
    held += block != NULL;
    return block;
}

void *malloc(size_t size)
{
    return must_fail() ? NULL : counted(real_malloc(size));
}

void *calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : counted(real_calloc(count, size));
}

void *realloc(void *block, size_t size)
{
    if (!block)
        return malloc(size);
    return must_fail() ? NULL : real_realloc(block, size);
}

/* Aligned blocks are counted but never refused: they are FFTW's, which aborts rather than report it. */
void *memalign(size_t alignment, size_t size)
{
    return counted(real_memalign(alignment, size));
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return memalign(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    *block = memalign(alignment, size);
    return *block ? 0 : ENOMEM;
}

void free(void *block)
{
    held -= block != NULL;
    real_free(block);
}
