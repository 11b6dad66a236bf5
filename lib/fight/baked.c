#include "fight/baked.h"

#include "base/digest.h"
#include "base/memory.h"
#include "fight/record.h"

#include <string.h>

#define LARGEST 1e18 /* in a frame, so that drawing it cannot overflow */

enum { DIGEST_LETTERS = 16, ROTATION_DECIMALS = 5 };

static rp_value *seconds(double time_s)
{
    return rp_value_rounded(time_s, RP_TIME_DECIMALS);
}

static rp_value *record_of_attack(const rp_fight *fight, const rp_attack *attack, rp_value *members)
{
    const rp_event *event = fight->course.pieces.items[attack->piece].event;
    return rp_record_join(
        RP_OBJECT({"time", seconds(attack->time_s)}, {"event", rp_value_of_text(event->id)}), members);
}

static rp_value *record_attacks(const rp_fight *fight)
{
    rp_value *hits = rp_value_new(RP_VALUE_LIST), *misses = rp_value_new(RP_VALUE_LIST),
             *breaks = rp_value_new(RP_VALUE_LIST);
    for (size_t i = 0; i < fight->attacks.count; i++) {
        const rp_attack *attack = &fight->attacks.items[i];
        const rp_fighter *fighter = &fight->bosses.items[attack->boss].fighter;
        if (attack->outcome == RP_AIM_HITS) {
            hits = rp_record_append(hits,
                                    record_of_attack(fight, attack, rp_record_hit(fighter, &attack->blow)));
        } else {
            rp_value *miss = RP_OBJECT({"target", rp_value_of_text(fighter->name)},
                                       {"reason", rp_value_of_text(rp_aiming_reason(attack->outcome))});
            misses = rp_record_append(misses, record_of_attack(fight, attack, miss));
        }
        if (attack->blow.breaks) {
            rp_value *record =
                rp_record_break(fighter, &attack->blow, fight->body_cache.level->units_per_metre);
            breaks = rp_record_append(breaks, record_of_attack(fight, attack, record));
        }
    }
    return RP_OBJECT({"hits", hits}, {"misses", misses}, {"breaks", breaks});
}

static void add_number(rp_text *text, double value)
{
    rp_text_add_decimal(text, value, RP_X_DECIMALS);
    rp_text_add_char(text, ' ');
}

static void add_vector(rp_text *text, rp_vec3 vector)
{
    for (int axis = 0; axis < 3; axis++)
        add_number(text, rp_vec3_at(vector, axis));
}

/* What the flight of a fragment depends on, beyond the record of its break. */
static void describe_fall(rp_text *text, const rp_fight *fight, const rp_fall *fall)
{
    const rp_motion *motion = rp_fall_motion(fight, fall);
    rp_text_printf(text, "%d %u %u ", motion->simulate, motion->lock_move, motion->lock_turn);
    add_vector(text, (rp_vec3){motion->linear_damping, motion->angular_damping, fall->ground_z});
    add_number(text, fall->fragment.mass.mass);
    add_vector(text, fall->fragment.pose.position);
    const rp_fighter *fighter = &rp_fall_boss(fight, fall)->fighter;
    for (size_t i = 0; i < fighter->body->parts.count; i++) {
        const rp_part *part = &fighter->body->parts.items[i];
        if (fighter->parts[i].left_with == fall->fragment.top) {
            rp_text_printf(text, "%s %zu ", part->name, part->mesh.triangle_count);
            add_vector(text, part->bounds.low);
            add_vector(text, part->bounds.high);
        }
    }
}

/* It covers results, not how the level spells them: a moved file or an edit elsewhere leaves it alone. */
static bool take_digest(rp_digest *digest, const rp_fight *fight, const rp_value *attacks, rp_error *err)
{
    rp_text text = {.failed = !attacks};
    rp_value_write(&text, attacks);
    for (size_t i = 0; i < fight->bosses.count; i++) {
        const rp_boss *boss = &fight->bosses.items[i];
        add_vector(&text, (rp_vec3){boss->event->at.time_s, boss->event->at.x, boss->heading_degrees});
    }
    for (size_t i = 0; i < fight->falls.count; i++)
        describe_fall(&text, fight, &fight->falls.items[i]);
    *digest = rp_digest_bytes(rp_text_string(&text), text.length);
    digest->hex[DIGEST_LETTERS] = '\0';
    bool ok = rp_text_ok(&text, err);
    rp_text_clear(&text);
    return ok;
}

bool rp_baked_is_fresh(const rp_level *level, const rp_fight *fight, bool *is_fresh, rp_error *err)
{
    const char *baked = level->fracture.digest;
    rp_value *attacks = record_attacks(fight);
    rp_digest digest;
    bool ok = take_digest(&digest, fight, attacks, err);
    *is_fresh = ok && baked && strcmp(baked, digest.hex) == 0;
    rp_value_free(attacks);
    return ok;
}

static rp_value *record_frame(rp_transform pose)
{
    const double rotation[] = {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w};
    rp_value *frame = rp_record_vector(pose.position, RP_X_DECIMALS);
    for (size_t i = 0; i < RP_COUNT(rotation); i++)
        frame = rp_record_append(frame, rp_value_rounded(rotation[i], ROTATION_DECIMALS));
    return frame;
}

static rp_value *record_flight(const rp_fight *fight, const rp_fall *fall, const rp_trajectory *track)
{
    const rp_fighter *fighter = &rp_fall_boss(fight, fall)->fighter;
    size_t top = fall->fragment.top;
    rp_value *frames = rp_value_new(RP_VALUE_LIST);
    for (size_t i = 0; frames && i < track->count; i++)
        frames = rp_record_append(frames, record_frame(track->poses[i]));
    return RP_OBJECT({"time", seconds(track->start_s)}, {"target", rp_value_of_text(fighter->name)},
                     {"part", rp_value_of_text(fighter->body->parts.items[top].name)},
                     {"parts", rp_record_parts(fighter, top)},
                     {"pivot", rp_record_vector(fall->fragment.mass.centre, RP_X_DECIMALS)},
                     {"rests", rp_value_of_bool(track->rests)}, {"frames", frames});
}

bool rp_baked_store(rp_level *level, const rp_fight *fight, const rp_trajectory *tracks, double fps,
                    rp_error *err)
{
    rp_value *attacks = record_attacks(fight);
    rp_digest digest;
    if (!take_digest(&digest, fight, attacks, err)) {
        rp_value_free(attacks);
        return false;
    }
    rp_value *debris = rp_value_new(RP_VALUE_LIST);
    for (size_t i = 0; i < fight->falls.count; i++)
        if (tracks[i].count > 0)
            debris = rp_record_append(debris, record_flight(fight, &fight->falls.items[i], &tracks[i]));
    const rp_value *old = rp_level_member(level, RP_FRACTURE_MEMBER);
    rp_value *baked = old ? rp_value_clone(old) : rp_value_new(RP_VALUE_OBJECT);
    baked = rp_record_join(baked, RP_OBJECT({"digest", rp_value_of_text(digest.hex)}, {"fps", seconds(fps)}));
    baked = rp_record_join(rp_record_join(baked, attacks), RP_OBJECT({"debris", debris}));
    return rp_level_set_member(level, RP_FRACTURE_MEMBER, baked, err);
}

static bool load_track(rp_trajectory *track, const rp_baked_flight *flight, const rp_where *in, rp_error *err)
{
    track->rests = flight->rests;
    if (!RP_RESERVE(track->poses, track->capacity, flight->frames.count + 1, err))
        return false;
    for (; track->count < flight->frames.count; track->count++) {
        const double *frame = flight->frames.items[track->count];
        if (!rp_vec3_within(rp_vec3_of(frame), LARGEST) || !rp_vec3_within(rp_vec3_of(frame + 3), LARGEST) ||
            fabs(frame[6]) > LARGEST)
            return rp_fail(err, "a number is beyond %g: run rp-fracture again", LARGEST) ||
                   rp_fail_in_field(err, RP_IN_INDEX(RP_IN_KEY(in, "frames"), track->count));
        rp_quat rotation = {frame[3], frame[4], frame[5], frame[6]};
        track->poses[track->count] = (rp_transform){rp_vec3_of(frame), rp_quat_unit(rotation)};
    }
    return true;
}

bool rp_baked_load_tracks(rp_trajectory *tracks, const rp_level *level, const rp_fight *fight, rp_error *err)
{
    const rp_baked_fight *baked = &level->fracture;
    const rp_where *in = RP_IN_KEY(RP_IN_KEY(NULL, RP_FRACTURE_MEMBER), "debris");
    for (size_t i = 0, flight = 0; i < fight->falls.count; i++) {
        const rp_fall *fall = &fight->falls.items[i];
        if (!rp_fall_motion(fight, fall)->simulate)
            continue;
        if (flight == baked->debris.count)
            return rp_fail_field(err, RP_IN_INDEX(in, flight), NULL, "an object");
        tracks[i].start_s = fight->attacks.items[fall->attack].time_s;
        tracks[i].fps = baked->fps;
        if (!load_track(&tracks[i], &baked->debris.items[flight], RP_IN_INDEX(in, flight), err))
            return false;
        flight++;
    }
    return true;
}
