/* os.h - what POSIX cannot do. os.c is the only file that knows the system. */
#ifndef RP_BASE_OS_H
#define RP_BASE_OS_H

#include <stdbool.h>
#include <stddef.h>

/* The cores that this process may use: 1 or more. */
size_t rp_os_core_count(void);
/* The width of the terminal at a descriptor, or 0 if it is none. */
int rp_os_terminal_columns(int fd);

/* Waits for a lock on all of a file, which lasts until this very descriptor is closed. */
bool rp_os_lock(int fd);
/* An extended attribute of exactly `size` bytes. Not every file system keeps them. */
bool rp_os_get_attribute(int fd, const char *name, void *value, size_t size);
bool rp_os_set_attribute(int fd, const char *name, const void *value, size_t size);

/* A new file in a folder, with no name until it is linked; -1 where the file system cannot do that. */
int rp_os_open_unnamed(const char *folder);
/* errno says why not. */
bool rp_os_link_unnamed(int fd, const char *path);

#endif
