/* file_lock.h - take turns at a file that is changed by renaming another over it.
 * Only writers lock, so a pipeline that reads and writes one file cannot deadlock. The lock lies on the file
 * itself and ends with the process: nothing is left behind. */
#ifndef RP_BASE_FILE_LOCK_H
#define RP_BASE_FILE_LOCK_H

#include <stdbool.h>

/* Starts zeroed. */
typedef struct rp_file_lock {
    bool is_held;
    int fd;
} rp_file_lock;

/* Waits for its turn, unless it has it already. It holds nothing if there is no file that can be written, or
 * if the file system has no locks. */
void rp_file_lock_take(rp_file_lock *lock, const char *path);
/* Harmless if nothing is held. */
void rp_file_lock_release(rp_file_lock *lock);

#endif
