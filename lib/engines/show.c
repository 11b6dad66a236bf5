#include "engines/show.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/path.h"
#include "fight/baked.h"
#include "scene/rig.h"

#include <string.h>

#define ALLOC(m, list, count) (RP_SHOW_ALLOC((m)->show, list, count) || rp_fail_memory((m)->err))
enum { SECTION_BARS = 8, MOST_MADE_SECTIONS = 100 };
enum { HIT_BLAST = 45, BREAK_BLAST = 130, LAST_BLAST = 260 };

typedef struct maker {
    rp_show *show;
    const rp_course *course;
    const rp_level *level;
    const rp_fight *fight;
    uint32_t *piece_of;  /* for each event */
    uint32_t *strike_of; /* for each of the fight's attacks that hits */
    rp_error *err;
} maker;

static bool set_text(maker *m, rp_show_text *text, const char *bytes, size_t length)
{
    return ALLOC(m, *text, length + 1) && memcpy(text->items, bytes, length);
}

static bool add_credits(maker *m)
{
    const rp_credits *about = &m->level->about;
    const char *name = m->level->audio.path ? rp_path_name(m->level->audio.path) : "Level";
    const char *extension = rp_path_extension(name), *artist = about->artist ? about->artist : "";
    return (about->title ? set_text(m, &m->show->title, about->title, strlen(about->title))
                         : set_text(m, &m->show->title, name,
                                    *extension ? (size_t)(extension - 1 - name) : strlen(name))) &&
           set_text(m, &m->show->artist, artist, strlen(artist));
}

/* A level whose song was not analysed is cut at its checkpoints, or else every few bars. */
static size_t make_up_sections(double *starts_s, const rp_course *course)
{
    size_t count = 1;
    for (size_t i = 0; i < course->checkpoints.count && count < MOST_MADE_SECTIONS; i++)
        starts_s[count++] = course->pieces.items[course->checkpoints.items[i]].time_s;
    const rp_tempo_map *tempo = &course->tempo;
    for (; course->checkpoints.count == 0 && count < MOST_MADE_SECTIONS; count++) {
        long bars = SECTION_BARS * (long)count;
        starts_s[count] = tempo->count > 0 ? rp_tempo_time_s(tempo, rp_tempo_bar(tempo, 1 + bars).start_beat)
                                           : 2.0 * (double)bars;
        if (starts_s[count] >= course->end_s)
            break;
    }
    return count;
}

static bool add_sections(maker *m)
{
    const rp_analysis *heard = &m->level->analysis;
    double starts_s[MOST_MADE_SECTIONS] = {0};
    bool are_heard = heard->sections.count > 1;
    size_t count = are_heard ? heard->sections.count : make_up_sections(starts_s, m->course);
    bool ok = ALLOC(m, m->show->sections, count);
    for (size_t i = 0; ok && i < count; i++) {
        rp_show_section *section = &m->show->sections.items[i];
        char letter[] = {(char)('A' + i % 26), '\0'};
        const char *label = are_heard ? heard->sections.items[i].label : letter;
        section->start_s = are_heard ? heard->sections.items[i].start_s : starts_s[i];
        ok = set_text(m, &section->label, label, strlen(label));
    }
    return ok;
}

static bool add_body(maker *m, rp_show_body *shown, const rp_body *body)
{
    shown->reach =
        rp_vec3_length(rp_box_centre(body->bounds)) + rp_vec3_length(rp_box_size(body->bounds)) / 2;
    bool ok = set_text(m, &shown->name, body->name, strlen(body->name)) &&
              ALLOC(m, shown->parts, body->parts.count) && rp_rig_build(m->show, &shown->rig, body, m->err);
    for (size_t i = 0; ok && i < body->parts.count; i++)
        shown->parts.items[i] =
            (rp_show_part){body->parts.items[i].hp, rp_rig_joint_of(&shown->rig, body, i),
                           .center = rp_show_point_of(rp_box_centre(body->parts.items[i].bounds))};
    return ok;
}

/* A loop takes the power of two of beats that is nearest to its own pace. A boss that faces the runner backs
 * away from it. */
static void keep_time(const maker *m, rp_show_boss *shown, const rp_boss *boss)
{
    const rp_tempo_map *tempo = &m->course->tempo;
    double beat_s = RP_BEAT_WITHOUT_TEMPO_S;
    if (tempo->count > 0) {
        double beat = rp_tempo_beat(tempo, boss->event->at.time_s);
        shown->first_beat = rp_tempo_bar_at(tempo, beat).start_beat;
        beat_s = 60 / rp_tempo_segment_at(tempo, beat)->bpm;
    }
    const rp_show_loop *loops = m->show->bodies.items[shown->body].rig.loops;
    for (int i = 0; i < RP_LOOP_COUNT; i++)
        shown->loop_beats[i] = ldexp(1, (int)rp_clamp(round(log2(loops[i].duration_s / beat_s)), 0, 6));
    if (fabs(remainder(boss->heading_degrees, 360)) > 90)
        shown->loop_beats[RP_LOOP_MOVING] *= -1;
}

static uint32_t piece_of(const maker *m, const rp_event *event)
{
    return m->piece_of[event - m->level->events.items];
}

static bool add_bosses(maker *m)
{
    const rp_fight *fight = m->fight;
    bool ok =
        ALLOC(m, m->show->bodies, fight->body_cache.count) && ALLOC(m, m->show->bosses, fight->bosses.count);
    for (size_t i = 0; ok && i < fight->body_cache.count; i++)
        ok = add_body(m, &m->show->bodies.items[i], &fight->body_cache.bodies[i]);
    for (size_t i = 0; ok && i < fight->bosses.count; i++) {
        const rp_boss *boss = &fight->bosses.items[i];
        rp_show_boss *shown = &m->show->bosses.items[i];
        *shown = (rp_show_boss){.piece = piece_of(m, boss->event),
                                .body = (uint32_t)(boss->fighter.body - fight->body_cache.bodies),
                                .lead_beats = boss->event->has_end ? boss->lead_beats : 0,
                                .heading_degrees = boss->heading_degrees};
        keep_time(m, shown, boss);
        ok = ALLOC(m, shown->falls, boss->fighter.body->parts.count);
        for (size_t j = 0; ok && j < shown->falls.count; j++)
            shown->falls.items[j] = RP_SHOW_NONE;
    }
    return ok;
}

static rp_vec3 feet_at(const rp_fight *fight, const rp_attack *attack)
{
    return rp_boss_pose(fight, &fight->bosses.items[attack->boss], attack->time_s).position;
}

/* The fight is worked out at rest, but the blow must be seen where the part then is. */
static rp_show_point struck_point(const maker *m, const rp_attack *attack)
{
    const rp_show_boss *boss = &m->show->bosses.items[attack->boss];
    const rp_show_body *body = &m->show->bodies.items[boss->body];
    rp_transform pose = rp_boss_pose(m->fight, &m->fight->bosses.items[attack->boss], attack->time_s);
    rp_show_map move = rp_rig_move(&body->rig, rp_boss_phase(boss, m->course, attack->time_s),
                                   body->parts.items[attack->blow.part].joint);
    return rp_turn_apply(rp_boss_heading(boss),
                         rp_map_apply(&move, rp_show_point_of(rp_transform_undo(pose, attack->blow.point))));
}

static bool add_strikes(maker *m)
{
    const rp_fight *fight = m->fight;
    if (!ALLOC(m, m->show->strikes, fight->attacks.count) ||
        !(m->strike_of = rp_alloc(fight->attacks.count + 1, sizeof *m->strike_of, m->err)))
        return false;
    uint32_t count = 0;
    for (size_t i = 0; i < fight->attacks.count; i++) {
        const rp_attack *attack = &fight->attacks.items[i];
        const rp_blow *blow = &attack->blow;
        if (attack->outcome != RP_AIM_HITS)
            continue;
        m->strike_of[i] = count;
        m->show->strikes.items[count++] =
            (rp_show_strike){attack->time_s,
                             blow->hp,
                             piece_of(m, fight->course.pieces.items[attack->piece].event),
                             (uint32_t)attack->boss,
                             (uint32_t)blow->part,
                             blow->ends     ? LAST_BLAST
                             : blow->breaks ? BREAK_BLAST
                                            : HIT_BLAST,
                             struck_point(m, attack)};
    }
    m->show->strikes.count = count;
    return true;
}

static bool add_fall(maker *m, size_t index, const rp_trajectory *track)
{
    const rp_fall *fall = &m->fight->falls.items[index];
    const rp_attack *attack = &m->fight->attacks.items[fall->attack];
    const rp_fighter *fighter = &rp_fall_boss(m->fight, fall)->fighter;
    for (size_t i = 0; i < fighter->body->parts.count; i++)
        if (fighter->parts[i].left_with == fall->fragment.top)
            m->show->bosses.items[attack->boss].falls.items[i] = (uint32_t)index;

    rp_show_fall *shown = &m->show->falls.items[index];
    const rp_show_body *body = &m->show->bodies.items[m->show->bosses.items[attack->boss].body];
    *shown = (rp_show_fall){m->strike_of[fall->attack],
                            body->parts.items[fall->fragment.top].joint,
                            rp_show_point_of(fall->fragment.mass.centre),
                            {.fps = track->fps}};
    bool ok = ALLOC(m, shown->flight.poses, track->count > 0 ? track->count : 1);
    rp_vec3 feet = feet_at(m->fight, attack);
    for (size_t i = 0; ok && i < shown->flight.poses.count; i++) {
        rp_transform pose = track->count > 0 ? track->poses[i] : fall->fragment.pose;
        pose.position = rp_vec3_sub(pose.position, feet);
        shown->flight.poses.items[i] = rp_show_pose_of(pose);
    }
    return ok;
}

static bool add_falls(maker *m, bool *lacks_debris)
{
    size_t count = m->fight->falls.count;
    bool is_fresh = false;
    rp_trajectory *tracks = rp_alloc(count + 1, sizeof *tracks, m->err);
    bool ok = tracks && ALLOC(m, m->show->falls, count) &&
              rp_baked_is_fresh(m->level, m->fight, &is_fresh, m->err) &&
              (!is_fresh || rp_baked_load_tracks(tracks, m->level, m->fight, m->err));
    for (size_t i = 0; ok && i < count; i++)
        ok = add_fall(m, i, &tracks[i]);
    rp_trajectories_free(tracks, count);
    *lacks_debris = count > 0 && !is_fresh;
    return ok;
}

static bool add_attack(maker *m, size_t index)
{
    const rp_piece *piece = &m->course->pieces.items[index];
    const char *name = rp_event_traits(m->level, piece->event).part;
    for (size_t i = 0; i < m->fight->bosses.count; i++) {
        const rp_boss *boss = &m->fight->bosses.items[i];
        if (strcmp(boss->event->id, piece->by) != 0)
            continue;
        size_t part = RP_SHOW_NONE;
        const rp_socket *socket;
        if (name &&
            !rp_body_find(boss->fighter.body, name, RP_EVENT_PLACE(piece->event), &part, &socket, m->err))
            return false;
        m->show->attacks.items[m->show->attacks.count++] =
            (rp_show_attack){(uint32_t)index, (uint32_t)i, (uint32_t)part};
        break;
    }
    return true;
}

static bool add_attacks(maker *m)
{
    size_t most = 0;
    for (size_t i = 0; i < m->course->pieces.count; i++)
        most += m->course->pieces.items[i].by != NULL;
    bool ok = ALLOC(m, m->show->attacks, most);
    m->show->attacks.count = 0;
    for (size_t i = 0; ok && i < m->course->pieces.count; i++)
        ok = !m->course->pieces.items[i].by || add_attack(m, i);
    return ok;
}

bool rp_show_stage_fight(rp_show *show, const rp_course *course, const rp_fight *fight, bool *lacks_debris,
                         rp_error *err)
{
    const rp_level *level = course->level;
    maker m = {show,      course, level, fight, rp_alloc(level->events.count + 1, sizeof *m.piece_of, err),
               .err = err};
    for (size_t i = 0; m.piece_of && i < course->pieces.count; i++)
        m.piece_of[course->pieces.items[i].event - level->events.items] = (uint32_t)i;
    bool ok =
        m.piece_of && add_bosses(&m) && add_strikes(&m) && add_falls(&m, lacks_debris) && add_attacks(&m);
    free(m.piece_of);
    free(m.strike_of);
    return ok;
}

bool rp_show_build(rp_show *show, const rp_course *course, bool *lacks_debris, rp_error *err)
{
    *show = (rp_show){0};
    rp_fight fight = {0};
    maker m = {show, course, course->level, .err = err};
    bool ok = add_credits(&m) && add_sections(&m) && rp_fight_plan(&fight, course->level, err) &&
              rp_show_stage_fight(show, course, &fight, lacks_debris, err);
    for (size_t i = 0; ok && i < show->bodies.count; i++)
        ok = rp_likeness_build(show, &show->bodies.items[i], &fight.body_cache.bodies[i], err);
    rp_fight_clear(&fight);
    return ok;
}
