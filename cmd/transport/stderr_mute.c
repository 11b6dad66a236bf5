#include "transport/stderr_mute.h"

#include <fcntl.h>
#include <unistd.h>

int rp_stderr_mute(void)
{
    int saved = dup(STDERR_FILENO);
    int nowhere = saved >= 0 ? open("/dev/null", O_WRONLY) : -1;
    if (nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    return saved;
}

void rp_stderr_unmute(int saved)
{
    if (saved < 0)
        return;
    dup2(saved, STDERR_FILENO);
    close(saved);
}
