#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#if __has_include(<sys/xattr.h>)
#include <sys/xattr.h>
#ifdef __APPLE__
#define fgetxattr(fd, name, value, size) fgetxattr(fd, name, value, size, 0, 0)
#define fsetxattr(fd, name, value, size, flags) fsetxattr(fd, name, value, size, 0, flags)
#endif
#else
#define fgetxattr(fd, name, value, size) ((void)(fd), (void)(name), (void)(value), (void)(size), -1)
#define fsetxattr(fd, name, value, size, flags) fgetxattr(fd, name, value, size)
#endif

size_t rp_os_core_count(void)
{
#ifdef __linux__
    cpu_set_t cores;
    long count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
#else
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count > 1 ? (size_t)count : 1;
}

int rp_os_terminal_columns(int fd)
{
    struct winsize size = {0};
    return ioctl(fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

/* Not F_SETLKW, whose lock would go when any reader in this process closed the file. Where there is a choice,
 * not flock either, which a script may hold around the tool. */
static int try_lock(int fd)
{
#ifdef __linux__
    return fcntl(fd, F_OFD_SETLKW, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
#else
    return flock(fd, LOCK_EX);
#endif
}

bool rp_os_lock(int fd)
{
    while (try_lock(fd) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

bool rp_os_get_attribute(int fd, const char *name, void *value, size_t size)
{
    return fgetxattr(fd, name, value, size) == (ssize_t)size;
}

bool rp_os_set_attribute(int fd, const char *name, const void *value, size_t size)
{
    return fsetxattr(fd, name, value, size, 0) == 0;
}

/* Only Linux has unnamed files, and it links one by this path. */
#define DESCRIPTORS "/proc/self/fd"

int rp_os_open_unnamed(const char *folder)
{
#ifdef O_TMPFILE
    if (access(DESCRIPTORS, X_OK) == 0)
        return open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
#endif
    (void)folder;
    return -1;
}

bool rp_os_link_unnamed(int fd, const char *path)
{
    char descriptor[64];
    snprintf(descriptor, sizeof descriptor, DESCRIPTORS "/%d", fd);
    return linkat(AT_FDCWD, descriptor, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}
