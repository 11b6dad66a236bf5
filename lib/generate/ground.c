/* Shapes the ground: each jump leads towards the height of the melody, over a floor that is the song's
 * energy. A short jump climbs only two steps, so a leap of the melody becomes stairs. */
#include "generate/draft.h"

#include "base/number.h"

#include <math.h>

#define STEPS_PER_JUMP 3
#define HIGHEST_STEP 75 /* units: the whole range must fit on a screen */
#define MELODY_STEPS 6
#define ENERGY_STEPS 3
#define CLIMB_S 0.2 /* of a flight, for each step */
#define SPRING_STEPS 7
#define MEETING_S 4 /* before a ledge that is kept, the ground heads for that */

static double step_height(const rp_course *course)
{
    return rp_clamp(round(course->rules.jump_height / STEPS_PER_JUMP), 1, HIGHEST_STEP);
}

/* Of the ledges that are kept, the first from that time on. */
static size_t next_rise(const rp_course *course, size_t rise, double time_s)
{
    while (rise < course->rises.count && course->pieces.items[course->rises.items[rise]].time_s < time_s)
        rise++;
    return rise;
}

static double steps_at(const rp_music *music, const rp_accent *accent, double contour)
{
    return round(MELODY_STEPS * contour + ENERGY_STEPS * music->bars.items[accent->bar].energy);
}

static double wanted_z(const rp_brief *brief, const rp_note *note, size_t rise)
{
    const rp_course *course = brief->course;
    const rp_music *music = brief->music;
    const rp_piece *kept =
        rise < course->rises.count ? &course->pieces.items[course->rises.items[rise]] : NULL;
    if (kept && kept->time_s - note->end_s < MEETING_S)
        return kept->end_z;
    size_t landing = rp_music_accent_from(music, (note->accent->time_s + note->end_s) / 2);
    const rp_accent *accent = landing < music->accents.count ? &music->accents.items[landing] : note->accent;
    const rp_music_bar *bar = &music->bars.items[note->accent->bar];
    double contour = bar->is_drop && note->is_lesson ? 1 : accent->contour;
    /* The runner starts at 0, so a song that starts high leads down from there. */
    double base = fmax(0, steps_at(music, music->accents.items, music->accents.items[0].contour) - 1);
    return step_height(course) * (steps_at(music, note->accent, contour) - base);
}

static double most_steps(const rp_note *note)
{
    if (note->move->kind == RP_KIND_SPRING || note->move->kind == RP_KIND_PAD)
        return SPRING_STEPS;
    return rp_clamp(floor((note->end_s - note->accent->time_s) / CLIMB_S), 2,
                    STEPS_PER_JUMP + (double)note->chain);
}

void rp_draft_shape_ground(rp_draft *draft)
{
    const rp_brief *brief = draft->brief;
    const rp_course *course = brief->course;
    double z = 0, step = step_height(course);
    size_t rise = 0;
    for (size_t i = 0; i < draft->notes.count; i += 1 + draft->notes.items[i].chain) {
        rp_note *note = &draft->notes.items[i];
        size_t passed = rise;
        rise = next_rise(course, rise, note->accent->time_s);
        if (rise > passed)
            z = course->pieces.items[course->rises.items[rise - 1]].end_z;
        bool is_pad = note->move->kind == RP_KIND_PAD;
        double own_z = rp_type_traits(brief->level, note->move->type).height;
        if (rp_kind_has(note->move->kind, RP_MEMBER_HEIGHT) && !isnan(own_z)) {
            z = own_z;
        } else if (is_pad || (draft->types.has_ledges && rp_kind_has_pit(note->move->kind))) {
            double reach = step * most_steps(note);
            double change =
                rp_clamp(wanted_z(brief, note, rise) - z, -fmin(2 * reach, SPRING_STEPS * step), reach);
            if (is_pad && change == 0) /* a pad always leads somewhere else */
                change = z > 0 ? -2 * step : 2 * step;
            z = rp_clamp(z + change, -RP_MAX_HEIGHT, RP_MAX_HEIGHT);
            note->height = change != 0 ? z : NAN;
        }
    }
}
