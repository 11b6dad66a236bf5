/* threats.c - the attacks that bosses make on the runner, and when the limb behind each is lost. */
#include "fight/fight.h"

#include "base/memory.h"
#include "level/ids.h"

static const char *attacker_of(const rp_level *level, const rp_event *event)
{
    return rp_kind_has(event->kind, RP_MEMBER_BY) ? rp_value_text(rp_event_member(level, event, "by")) : NULL;
}

static const rp_boss *embodied(const rp_fight *fight, const rp_event *event)
{
    for (size_t i = 0; i < fight->bosses.count; i++)
        if (fight->bosses.items[i].event == event)
            return &fight->bosses.items[i];
    return NULL;
}

/* With no part, or one that stands to the end, when the boss is over. */
static double lost_s(const rp_fight *fight, const rp_boss *boss, size_t part)
{
    size_t top = part == RP_NO_PART ? RP_NO_PART : boss->fighter.parts[part].left_with;
    for (size_t i = 0; i < fight->falls.count; i++) {
        const rp_fall *fall = &fight->falls.items[i];
        const rp_attack *strike = &fight->attacks.items[fall->attack];
        if (rp_fall_boss(fight, fall) == boss && (fall->fragment.top == top || strike->blow.ends))
            return rp_us_to_s(fight->course.pieces.items[strike->piece].until_us);
    }
    return INFINITY;
}

static bool read_threat(const rp_fight *fight, const rp_index *ids, const rp_event *event,
                        double *limb_lost_s, rp_error *err)
{
    const rp_level *level = fight->body_cache.level;
    rp_traits traits = rp_event_traits(level, event);
    const rp_where *place = RP_EVENT_PLACE(event);
    const rp_event *attacker = rp_events_lookup(&level->events, ids, traits.by);
    if (!attacker || !rp_kind_has(attacker->kind, RP_MEMBER_BODY))
        return rp_fail_field(err, RP_IN_KEY(place, "by"), rp_event_member(level, event, "by"),
                             "the id of a boss");
    const rp_boss *boss = embodied(fight, attacker);
    if (!boss)
        return !traits.part ||
               rp_fail_field(err, RP_IN_KEY(place, "part"), rp_event_member(level, event, "part"),
                             "none: its boss has no body");
    size_t part = RP_NO_PART;
    const rp_socket *socket;
    bool is_opened = boss->fighter.body->parts.count > 0;
    if (traits.part && is_opened &&
        !rp_body_find(boss->fighter.body, traits.part, RP_IN_KEY(place, "part"), &part, &socket, err))
        return false;
    *limb_lost_s = lost_s(fight, boss, part);
    return true;
}

bool rp_threats_read(const rp_fight *fight, double *limbs_lost_s, rp_error *err)
{
    const rp_level *level = fight->body_cache.level;
    rp_index ids = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        double limb_lost_s = INFINITY;
        if (attacker_of(level, event))
            ok = (ids.count > 0 || rp_events_index(&ids, &level->events, err)) &&
                 read_threat(fight, &ids, event, &limb_lost_s, err);
        if (limbs_lost_s)
            limbs_lost_s[i] = limb_lost_s;
    }
    rp_index_clear(&ids);
    return ok;
}

bool rp_fight_course(rp_course *course, const rp_level *level, bool is_whole, rp_error *err)
{
    bool has_threats = false;
    for (size_t i = 0; i < level->events.count && !has_threats; i++)
        has_threats = attacker_of(level, &level->events.items[i]);
    if (!has_threats)
        return rp_course_build_fought(course, level, is_whole, NULL, err);
    *course = (rp_course){0};
    rp_fight fight;
    double *limbs_lost_s = NULL;
    bool ok = rp_fight_plan(&fight, level, err) &&
              (limbs_lost_s = rp_alloc(level->events.count, sizeof *limbs_lost_s, err)) &&
              rp_threats_read(&fight, limbs_lost_s, err) &&
              rp_course_build_fought(course, level, is_whole, limbs_lost_s, err);
    free(limbs_lost_s);
    rp_fight_clear(&fight);
    return ok;
}
