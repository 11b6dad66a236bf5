#include "base/file_lock.h"

#include "base/os.h"
#include "base/path.h"

#include <fcntl.h>
#include <unistd.h>

void rp_file_lock_take(rp_file_lock *lock, const char *path)
{
    /* Whoever had the turn before has usually put another file under the name. */
    while (!lock->is_held || !rp_path_is_open_as(path, lock->fd)) {
        rp_file_lock_release(lock);
        lock->fd = rp_path_is_file(path) ? open(path, O_WRONLY | O_CLOEXEC) : -1;
        lock->is_held = lock->fd >= 0;
        if (!lock->is_held || !rp_os_lock(lock->fd)) {
            rp_file_lock_release(lock);
            return;
        }
    }
}

void rp_file_lock_release(rp_file_lock *lock)
{
    if (lock->is_held)
        close(lock->fd);
    *lock = (rp_file_lock){0};
}
