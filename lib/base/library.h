/* library.h - large decoders are loaded when a file needs them, so that no tool starts slower. */
#ifndef RP_BASE_LIBRARY_H
#define RP_BASE_LIBRARY_H

#include "base/error.h"
#include "located.h" /* RP_LIBRARY_name, as the build found them */

#include <dlfcn.h>

/* It stays loaded. NULL means failure. */
static inline void *rp_library_open(const char *file, rp_error *err)
{
    void *library = dlopen(file, RTLD_LAZY);
    if (!library)
        rp_error_set(err, "needs a library that is not installed: %s", dlerror());
    return library;
}

/* A function of the library, with the type that its header declares. */
#define RP_CALL(library, function) ((__typeof__(&(function)))dlsym(library, #function))

#endif
