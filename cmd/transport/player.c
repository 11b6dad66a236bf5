#include "transport/player.h"

#include "base/memory.h"
#include "base/number.h"
#include "mix/limiter.h"
#include "runtime/clock.h"
#include "transport/deck.h"
#include "transport/stderr_mute.h"

#include <SDL.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define BUFFER_FRAMES 512
#define SILENT_RATE_HZ 48000
#define MIN_LOOP_S 0.01

struct rp_player {
    const rp_song *song;
    int rate_hz;
    SDL_AudioDeviceID device; /* 0 if there is none */
    char why_silent[160];
    double latency_s;

    /* The device runs from first to last, through pauses, so that its clock is always settled.
     * Its thread shares what follows, under the lock. */
    pthread_mutex_t lock;
    rp_device_clock clock;
    int64_t frames_supplied;
    rp_playhead playhead;
    rp_deck *deck;    /* NULL while paused */
    double started_s; /* the device's time when the playhead began */
    double frames_to_loop_end;
    rp_score score;
    rp_mixer timed, instant; /* sounds on the song's time, and on none */
    rp_limiter limiter;
};

double rp_wall_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void add_timed_sounds(rp_player *player, float *samples, size_t frames)
{
    const rp_playhead *playhead = &player->playhead;
    while (frames > 0) {
        if (player->frames_to_loop_end < 1) {
            rp_mixer_seek(&player->timed, playhead->loop_from_s, playhead->speed);
            player->frames_to_loop_end +=
                (playhead->loop_to_s - playhead->loop_from_s) * player->rate_hz / playhead->speed;
        }
        size_t count = (size_t)fmin((double)frames, player->frames_to_loop_end);
        rp_mixer_add(&player->timed, samples, count);
        player->frames_to_loop_end -= (double)count;
        samples += count * RP_MIX_CHANNELS;
        frames -= count;
    }
}

static void supply(void *context, Uint8 *bytes, int byte_count)
{
    rp_player *player = context;
    float *samples = (float *)bytes;
    size_t frames = (size_t)byte_count / (RP_MIX_CHANNELS * sizeof *samples);
    double wall_s = rp_wall_s();

    pthread_mutex_lock(&player->lock);
    rp_device_clock_request(&player->clock, wall_s, (double)player->frames_supplied / player->rate_hz,
                            (double)frames / player->rate_hz);
    if (player->deck) {
        rp_deck_read(player->deck, samples, frames);
        add_timed_sounds(player, samples, frames);
    } else {
        memset(bytes, 0, byte_count);
    }
    rp_mixer_add(&player->instant, samples, frames);
    rp_limiter_run(&player->limiter, samples, frames);
    player->frames_supplied += (int64_t)frames;
    pthread_mutex_unlock(&player->lock);
}

static void open_device(rp_player *player)
{
    SDL_AudioSpec wanted = {.freq = player->rate_hz,
                            .format = AUDIO_F32SYS,
                            .channels = RP_MIX_CHANNELS,
                            .samples = BUFFER_FRAMES,
                            .callback = supply,
                            .userdata = player};
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    bool started = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    if (started)
        player->device = SDL_OpenAudioDevice(NULL, false, &wanted, NULL, 0);
    if (player->device) {
        SDL_PauseAudioDevice(player->device, false);
        return;
    }
    snprintf(player->why_silent, sizeof player->why_silent, "no sound device (%s)", SDL_GetError());
    if (started)
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

rp_player *rp_player_new(const rp_song *song, rp_error *err)
{
    rp_player *player = rp_alloc(1, sizeof *player, err);
    if (!player)
        return NULL;
    player->song = song;
    player->rate_hz = song ? rp_song_rate_hz(song) : SILENT_RATE_HZ;
    player->playhead.speed = 1;
    pthread_mutex_init(&player->lock, NULL);
    rp_mixer_init(&player->timed, player->rate_hz);
    rp_mixer_init(&player->instant, player->rate_hz);
    rp_limiter_init(&player->limiter, player->rate_hz);
    int hushed = rp_stderr_mute();
    open_device(player);
    rp_stderr_unmute(hushed);
    return player;
}

void rp_player_free(rp_player *player)
{
    if (!player)
        return;
    if (player->device) {
        SDL_CloseAudioDevice(player->device);
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
    if (!SDL_WasInit(0))
        SDL_Quit();
    pthread_mutex_destroy(&player->lock);
    rp_deck_free(player->deck);
    free(player->score.items);
    free(player);
}

const char *rp_player_why_silent(const rp_player *player)
{
    return player->device ? NULL : player->why_silent;
}

int rp_player_rate_hz(const rp_player *player)
{
    return player->rate_hz;
}

/* The device's time of the sound that the listener is answering. Call it under the lock. */
static double heard_s(rp_player *player)
{
    if (!player->device)
        return rp_wall_s() - player->latency_s;
    /* A buffer starts to sound when the one before it is used up, which is when the next is asked for. */
    double queued_s = (double)(BUFFER_FRAMES + RP_LIMITER_DELAY_FRAMES) / player->rate_hz;
    return rp_device_clock_read(&player->clock, rp_wall_s()) - queued_s - player->latency_s;
}

/* The device's time of the next frame to be prepared. Call it under the lock. */
static double prepared_s(rp_player *player)
{
    return player->device ? (double)player->frames_supplied / player->rate_hz : rp_wall_s();
}

static double song_time_s(rp_player *player, double (*device_s)(rp_player *))
{
    pthread_mutex_lock(&player->lock);
    double elapsed_s = player->deck ? fmax(0, device_s(player) - player->started_s) : 0;
    pthread_mutex_unlock(&player->lock);
    return rp_playhead_time_s(&player->playhead, elapsed_s);
}

double rp_player_time_s(rp_player *player)
{
    return song_time_s(player, heard_s);
}

double rp_player_sent_s(rp_player *player)
{
    return song_time_s(player, prepared_s);
}

void rp_player_set_latency(rp_player *player, double latency_ms)
{
    player->latency_s = isnan(latency_ms) ? 0 : latency_ms / 1000;
}

bool rp_player_is_playing(const rp_player *player)
{
    return player->deck != NULL;
}

void rp_player_pause(rp_player *player)
{
    double time_s = rp_player_time_s(player);
    rp_deck *deck = player->deck;
    pthread_mutex_lock(&player->lock);
    player->deck = NULL;
    player->playhead.from_s = time_s;
    pthread_mutex_unlock(&player->lock);
    rp_deck_free(deck);
}

bool rp_player_play(rp_player *player, rp_error *err)
{
    if (player->deck)
        return true;
    const rp_playhead *playhead = &player->playhead;
    rp_deck *deck = rp_deck_new(player->song, player->rate_hz, playhead, err);
    if (!deck)
        return false;
    pthread_mutex_lock(&player->lock);
    player->deck = deck;
    player->started_s = prepared_s(player);
    player->frames_to_loop_end = rp_playhead_loops(playhead) ? (playhead->loop_to_s - playhead->from_s) *
                                                                   player->rate_hz / playhead->speed
                                                             : INFINITY;
    rp_mixer_seek(&player->timed, playhead->from_s, playhead->speed);
    pthread_mutex_unlock(&player->lock);
    return true;
}

/* The playhead may change only while paused. Gives whether to play again afterwards. */
static bool interrupt(rp_player *player)
{
    bool was_playing = rp_player_is_playing(player);
    rp_player_pause(player);
    return was_playing;
}

bool rp_player_seek(rp_player *player, double time_s, rp_error *err)
{
    bool resume = interrupt(player);
    player->playhead.from_s = time_s;
    return !resume || rp_player_play(player, err);
}

bool rp_player_set_rate(rp_player *player, double rate, rp_error *err)
{
    bool resume = interrupt(player);
    player->playhead.speed = rp_clamp(rate, RP_PLAYER_MIN_RATE, RP_PLAYER_MAX_RATE);
    return !resume || rp_player_play(player, err);
}

bool rp_player_set_loop(rp_player *player, double from_s, double to_s, rp_error *err)
{
    bool resume = interrupt(player);
    /* On whole frames, so that the song and the clock agree however often it goes round. */
    player->playhead.loop_from_s = player->playhead.loop_to_s =
        round(from_s * player->rate_hz) / player->rate_hz;
    if (to_s - from_s >= MIN_LOOP_S)
        player->playhead.loop_to_s = round(to_s * player->rate_hz) / player->rate_hz;
    return !resume || rp_player_play(player, err);
}

void rp_player_set_score(rp_player *player, rp_score *score)
{
    rp_strike *old = player->score.items;
    pthread_mutex_lock(&player->lock);
    player->score = *score;
    rp_mixer_set_score(&player->timed, &player->score);
    pthread_mutex_unlock(&player->lock);
    *score = (rp_score){0};
    free(old);
}

void rp_player_strike(rp_player *player, rp_strike strike)
{
    pthread_mutex_lock(&player->lock);
    rp_mixer_strike(&player->timed, strike);
    pthread_mutex_unlock(&player->lock);
}

void rp_player_release(rp_player *player)
{
    pthread_mutex_lock(&player->lock);
    rp_mixer_release(&player->timed);
    pthread_mutex_unlock(&player->lock);
}

void rp_player_sound(rp_player *player, const rp_clip *clip)
{
    pthread_mutex_lock(&player->lock);
    rp_mixer_strike(&player->instant, (rp_strike){.clip = clip});
    pthread_mutex_unlock(&player->lock);
}
