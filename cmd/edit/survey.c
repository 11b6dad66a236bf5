#include "edit/survey.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "beat/beat.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

struct rp_survey {
    pthread_t thread;
    bool has_thread, makes_level, ok;
    atomic_bool is_done, is_abandoned;
    rp_digest sha256;
    rp_level level;
    rp_error err;
    char path[];
};

static bool make_level(rp_survey *survey)
{
    rp_beat_config config = rp_beat_defaults();
    if (rp_beat_new_level(&survey->level, survey->path, &config, &survey->err))
        return true;
    config.bpm = 0;
    return !survey->err.out_of_memory &&
           rp_beat_new_level(&survey->level, survey->path, &config, &survey->err);
}

static void *run(void *argument)
{
    rp_survey *survey = argument;
    rp_interrupt_watch(&survey->is_abandoned);
    survey->ok = survey->makes_level ? make_level(survey)
                                     : rp_digest_file(survey->path, &survey->sha256, &survey->err);
    if (survey->makes_level)
        survey->sha256 = survey->level.audio.sha256;
    rp_interrupt_watch(NULL);
    survey->is_done = true;
    return NULL;
}

rp_survey *rp_survey_start(const char *path, bool makes_level, rp_error *err)
{
    size_t size = strlen(path) + 1;
    rp_survey *survey = rp_alloc(1, sizeof *survey + size, err);
    if (!survey)
        return NULL;
    memcpy(survey->path, path, size);
    survey->makes_level = makes_level;
    survey->has_thread = pthread_create(&survey->thread, NULL, run, survey) == 0;
    if (!survey->has_thread)
        run(survey);
    return survey;
}

bool rp_survey_is_done(const rp_survey *survey)
{
    return survey->is_done;
}

bool rp_survey_finish(rp_survey *survey, rp_digest *sha256, rp_level *level, rp_error *err)
{
    if (survey->has_thread)
        pthread_join(survey->thread, NULL);
    bool ok = survey->ok;
    *sha256 = survey->sha256;
    if (!ok)
        *err = survey->err;
    else if (survey->makes_level)
        *level = survey->level;
    free(survey);
    return ok;
}

void rp_survey_abandon(rp_survey *survey)
{
    if (!survey)
        return;
    survey->is_abandoned = true;
    rp_level level = {0};
    rp_survey_finish(survey, &(rp_digest){0}, &level, &(rp_error){0});
    rp_level_clear(&level);
}
