/* library.h - the decoders of models and images are loaded when a file needs them, so no tool starts slower.
 */
#ifndef RP_MODEL_LIBRARY_H
#define RP_MODEL_LIBRARY_H

#include "base/error.h"

#include <dlfcn.h>

/* It stays loaded. NULL means failure. */
static inline void *rp_library_open(const char *file, const char *package, rp_error *err)
{
    void *library = dlopen(file, RTLD_LAZY);
    if (!library)
        rp_error_set(err, "needs the package %s: %s", package, dlerror());
    return library;
}

/* A function of the library, with the type that its header declares. */
#define RP_CALL(library, function) ((__typeof__(&(function)))dlsym(library, #function))

#endif
