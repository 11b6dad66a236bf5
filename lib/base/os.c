#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/xattr.h>
#include <unistd.h>

#define DESCRIPTORS "/proc/self/fd"

size_t rp_os_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

int rp_os_terminal_columns(int fd)
{
    struct winsize size = {0};
    return ioctl(fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void rp_os_program_path(char *path, size_t size)
{
    ssize_t length = readlink("/proc/self/exe", path, size);
    path[length > 0 && (size_t)length < size ? length : 0] = '\0';
}

/* Not F_SETLKW, whose lock would go when any reader in this process closed the file. */
bool rp_os_lock(int fd)
{
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    while (fcntl(fd, F_OFD_SETLKW, &whole) != 0)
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

int rp_os_open_unnamed(const char *folder)
{
    return access(DESCRIPTORS, X_OK) == 0 ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666) : -1;
}

bool rp_os_link_unnamed(int fd, const char *path)
{
    char descriptor[64];
    snprintf(descriptor, sizeof descriptor, DESCRIPTORS "/%d", fd);
    return linkat(AT_FDCWD, descriptor, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}
