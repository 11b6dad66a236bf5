/* stderr_mute.h - silence on standard error, for ALSA and Wayland, which print when they find no device. */
#ifndef RP_TRANSPORT_STDERR_MUTE_H
#define RP_TRANSPORT_STDERR_MUTE_H

/* Give what the first returns to the second. */
int rp_stderr_mute(void);
void rp_stderr_unmute(int saved);

#endif
