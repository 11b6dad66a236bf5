/* rp-wave - show or summarise the sound of a song or a level. */
#include "base/output.h"
#include "check/song.h"
#include "cli/report.h"
#include "document/document.h"
#include "draw/dat.h"
#include "draw/embed.h"
#include "draw/image.h"
#include "draw/text.h"
#include "draw/values.h"
#include "wave/settings.h"
#include "wave/subject.h"
#include "wave/summary.h"

#include <math.h>

/* So many that a column's edge is never visibly off. */
enum { POINTS_PER_COLUMN = 16, LEAST_POINTS = 4096 };
/* Decoders differ by less than this in the length that they give. */
#define SAME_LENGTH_S 0.1

static long or_default(long value, long fallback)
{
    return value > 0 ? value : fallback;
}

static rp_peaks_config outline_config(const settings *chosen, long default_bucket_frames)
{
    return (rp_peaks_config){.bucket_frames = or_default(chosen->bucket_frames, default_bucket_frames),
                             .max_points = RP_WAVEFORM_DEFAULT_POINTS,
                             .split_channels = chosen->split_channels,
                             .from_s = isnan(chosen->from_s) ? 0 : chosen->from_s,
                             .to_s = isnan(chosen->to_s) ? INFINITY : chosen->to_s};
}

static bool write_values(const settings *chosen, subject *given, rp_error *err)
{
    rp_peaks_config config = outline_config(chosen, RP_VALUES_DEFAULT_BUCKET_FRAMES);
    rp_output output = {0};
    bool ok = subject_require_audio(given, err) && rp_output_open(&output, chosen->output, err) &&
              rp_values_write(output.stream, &given->audio, &config, err) && rp_output_commit(&output, err);
    rp_output_discard(&output);
    return ok;
}

static bool write_dat(const settings *chosen, subject *given, rp_peaks *peaks, rp_text *bytes, rp_error *err)
{
    rp_peaks_config config = outline_config(chosen, RP_DAT_DEFAULT_BUCKET_FRAMES);
    if (!subject_read_peaks(given, &config, peaks, err))
        return false;
    if (chosen->format == FORMAT_DAT)
        rp_dat_add_binary(bytes, peaks, chosen->bits);
    else
        rp_dat_add_json(bytes, peaks, chosen->bits);
    return rp_file_write(chosen->output, bytes, err);
}

static bool check_song(subject *given, rp_error *err)
{
    return !given->is_level || !subject_has_audio(given) ||
           rp_expect_song(&given->level, given->name, &given->audio, err);
}

static bool write_level(const settings *chosen, subject *given, rp_peaks *peaks, rp_error *err)
{
    rp_peaks_config config = outline_config(chosen, 0);
    return check_song(given, err) && subject_read_peaks(given, &config, peaks, err) &&
           (given->is_level || subject_make_level(given, peaks, chosen->audio_path, err)) &&
           rp_embed_peaks(&given->level, peaks, err) &&
           rp_level_save(&given->level, chosen->output, chosen->base, err);
}

/* Centres the view on the cursor, unless both of its ends were given. */
static bool aim_at_cursor(rp_view *view, const settings *chosen, rp_error *err)
{
    if (!isnan(chosen->x) && !view->level)
        return rp_fail(err, "%s: is not a level, so it has no x; use --at SECONDS", view->title);
    view->cursor_s = isnan(chosen->x) ? chosen->at_s : rp_runner_time_s(&view->level->runner, chosen->x);
    if (isnan(view->cursor_s))
        return true;
    double half_s = fmin(view->cursor_s - chosen->from_s, chosen->to_s - view->cursor_s);
    if (isnan(half_s))
        half_s = chosen->span_s / 2;
    view->from_s = isnan(chosen->from_s) ? view->cursor_s - half_s : chosen->from_s;
    view->to_s = isnan(chosen->to_s) ? view->cursor_s + half_s : chosen->to_s;
    if (half_s >= 0 && view->from_s < view->to_s && view->to_s > 0 && view->cursor_s <= RP_MAX_TIME_S)
        return true;
    return rp_fail(err, "%s: the cursor, at %s s, is outside the part that can be shown", view->title,
                   rp_decimal(view->cursor_s, 3).text);
}

static bool read_sound(rp_view *view, const settings *chosen, subject *given, long width, rp_peaks *peaks,
                       rp_error *err)
{
    rp_peaks_config config = {.max_points = (size_t)fmax((double)width * POINTS_PER_COLUMN, LEAST_POINTS),
                              .split_channels = chosen->split_channels,
                              .from_s = view->from_s,
                              .to_s = view->to_s};
    if (!subject_read_peaks(given, &config, peaks, err))
        return false;
    view->peaks = peaks;
    /* A picture is how one looks into a change, so it is drawn all the same. */
    if (!check_song(given, err))
        return rp_cli_remark_on(err);
    double stated_s = given->level.audio.duration_s;
    if (stated_s > 0 && fabs(stated_s - rp_peaks_duration_s(peaks)) > SAME_LENGTH_S)
        rp_cli_remark("%s: was made for a song of %.3f s, and %s lasts %.3f s; rp-validate says what changed",
                      given->name, stated_s, given->audio.name, rp_peaks_duration_s(peaks));
    return true;
}

static bool compose(rp_view *view, const settings *chosen, subject *given, long width, rp_peaks *peaks,
                    rp_error *err)
{
    if (chosen->side && !view->level)
        return rp_fail(err, "%s: is not a level, so it has no side view; leave out --side", view->title);
    if (!aim_at_cursor(view, chosen, err) ||
        (subject_has_audio(given) && !read_sound(view, chosen, given, width, peaks, err)))
        return false;
    if (view->peaks && isnan(view->cursor_s))
        view->to_s = fmin(view->to_s, rp_peaks_duration_s(peaks));
    else if (isinf(view->to_s))
        view->to_s = fmax(rp_level_duration_s(view->level), view->from_s) + 1;
    return true;
}

static bool write_picture(const settings *chosen, subject *given, rp_peaks *peaks, rp_text *bytes,
                          rp_error *err)
{
    bool is_text = chosen->format == FORMAT_TEXT;
    long width = is_text ? chosen->terminal.width : or_default(chosen->width, RP_IMAGE_DEFAULT_WIDTH);
    long height = or_default(chosen->height, is_text ? RP_TEXT_DEFAULT_ROWS : RP_IMAGE_DEFAULT_LANE_HEIGHT);
    rp_image_config image = {chosen->format == FORMAT_SVG ? RP_PICTURE_SVG : RP_PICTURE_PNG, (int)width,
                             (int)height, chosen->side, NULL};
    rp_peaks_config range = outline_config(chosen, 0);
    rp_view view = {.title = given->name,
                    .level = given->is_level ? &given->level : NULL,
                    .analysis = &given->level.analysis,
                    .from_s = range.from_s,
                    .to_s = range.to_s};
    return compose(&view, chosen, given, width, peaks, err) &&
           (is_text ? rp_draw_text(bytes, &view, &chosen->terminal, (int)height, err)
                    : rp_draw_image(bytes, &view, &image, err)) &&
           rp_file_write(chosen->output, bytes, err);
}

static bool write_result(const settings *chosen, subject *given, rp_peaks *peaks, rp_text *bytes,
                         rp_error *err)
{
    switch ((format)chosen->format) {
    case FORMAT_JSON:
        return write_level(chosen, given, peaks, err);
    case FORMAT_PEAKS:
        return write_values(chosen, given, err);
    case FORMAT_DAT:
    case FORMAT_DAT_JSON:
        return write_dat(chosen, given, peaks, bytes, err);
    case FORMAT_TEXT:
    case FORMAT_SVG:
    case FORMAT_PNG:
    case FORMAT_TSV:
        break;
    }
    return write_picture(chosen, given, peaks, bytes, err);
}

int main(int argc, char **argv)
{
    settings chosen = settings_parse(argc, argv);
    rp_cli_expect_input(chosen.files.items[0]);
    if (chosen.summary)
        return summary_run(&chosen);

    rp_error err = {0};
    subject given;
    rp_peaks peaks = {0};
    rp_text bytes = {0};
    bool ok = subject_open(&given, chosen.files.items[0], chosen.audio, chosen.base, &err) &&
              settings_locate(&chosen, given.is_level ? &given.level : NULL, &err) &&
              write_result(&chosen, &given, &peaks, &bytes, &err);
    rp_text_clear(&bytes);
    rp_peaks_clear(&peaks);
    subject_close(&given);
    return rp_cli_finish(ok, &err);
}
