#include "base/file_lock.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Not F_SETLKW, whose lock would go when any reader in this process closed the file. */
static bool wait_for_turn(int fd)
{
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    while (fcntl(fd, F_OFD_SETLKW, &whole) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

void rp_file_lock_take(rp_file_lock *lock, const char *path)
{
    /* Whoever had the turn before has usually put another file under the name. */
    while (!lock->is_held || !rp_path_is_open_as(path, lock->fd)) {
        rp_file_lock_release(lock);
        lock->fd = rp_path_is_file(path) ? open(path, O_WRONLY | O_CLOEXEC) : -1;
        lock->is_held = lock->fd >= 0;
        if (!lock->is_held || !wait_for_turn(lock->fd)) {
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
