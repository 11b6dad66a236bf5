#include "place/actions.h"

#include "base/names.h"
#include "check/finding.h"
#include "cli/report.h"
#include "document/settings.h"
#include "level/vocabulary.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static struct {
    const char *beat, *time, *x, *hit_beat, *target_beat, *by, *snap, *until;
    const char *type, *id, *color;
    double every, length_beats;
    long count;
    int anchor;
    rp_words members, unset_members, allowed_checks;
} typed = {.every = NAN, .length_beats = NAN, .anchor = -1};

const rp_option rp_hand_where_options[] = {
    RP_OPT_SINGLE("beat", "B", &typed.beat, "a beat, from 0; or BAR:BEAT, both from 1"),
    RP_OPT_SINGLE("time", "SECONDS", &typed.time, "a time in the song"),
    RP_OPT_SINGLE("x", "UNITS", &typed.x, "a place in the level"),
    RP_OPT_STRING("hit-beat", "B", &typed.hit_beat, "for a shot: the beat on which it hits"),
    RP_OPT_STRING("target-beat", "B", &typed.target_beat, "for a shot: the beat at which its target stands"),
    RP_OPT_STRING("by", "DISTANCE", &typed.by, "further on by beats (-1/2), seconds (0.02s) or units (x100)"),
    RP_OPT_STRING("snap", "BEATS|onset", &typed.snap,
                  "to the nearest multiple, such as 1/4, or the nearest onset"),
    RP_OPT_END,
};

const rp_option rp_hand_repeat_options[] = {
    RP_OPT_NUMBER("every", "STEP", &typed.every, 1e-6, RP_MAX_X,
                  "repeat to the end of the song; STEP is in the unit of --beat, --time or --x"),
    RP_OPT_STRING("until", "POSITION", &typed.until, "repeat up to and including this, in the same unit"),
    RP_OPT_INTEGER("count", "N", &typed.count, 1, RP_MAX_EVENTS, "repeat until there are N"),
    RP_OPT_STRING("id", "ID", &typed.id, "a name of your own for the new event"),
    RP_OPT_END,
};

#define KIND_AND_COMMA(kind, name, ...) name ", "

const rp_option rp_hand_what_options[] = {
    RP_OPT_STRING("type", "T", &typed.type, RP_KINDS(KIND_AND_COMMA) "or a declared one; else block"),
    RP_OPT_STRING("color", "C", &typed.color, "red (the default), blue, green or black"),
    RP_OPT_NUMBER("length", "BEATS", &typed.length_beats, 1e-6, RP_MAX_BEAT, "how long it lasts"),
    RP_OPT_CHOICE("anchor", &typed.anchor, rp_anchor_names, "what it follows when the level is re-timed"),
    RP_OPT_WORDS("set", "KEY=VALUE", &typed.members, "any other member, as in low=true or props.coins=3"),
    RP_OPT_WORDS("unset", "KEY", &typed.unset_members, "remove a member"),
    RP_OPT_WORDS("allow", "CHECK", &typed.allowed_checks, "a check of rp-validate that it is meant to break"),
    RP_OPT_END,
};

static const struct position_option {
    const char *name;
    const char *const *text;
    rp_anchor coordinate;
    rp_aim aim;
} POSITION_OPTIONS[] = {
    {"beat", &typed.beat, RP_ANCHOR_BEAT, RP_AIM_THROW},
    {"time", &typed.time, RP_ANCHOR_TIME, RP_AIM_THROW},
    {"x", &typed.x, RP_ANCHOR_X, RP_AIM_THROW},
    {"hit-beat", &typed.hit_beat, RP_ANCHOR_BEAT, RP_AIM_HIT},
    {"target-beat", &typed.target_beat, RP_ANCHOR_BEAT, RP_AIM_TARGET},
};

static const struct position_option *given_position(void)
{
    const struct position_option *given = NULL;
    for (size_t i = 0; i < RP_COUNT(POSITION_OPTIONS); i++) {
        if (*POSITION_OPTIONS[i].text && given)
            rp_cli_misuse("--%s and --%s both give a place: choose one", given->name,
                          POSITION_OPTIONS[i].name);
        if (*POSITION_OPTIONS[i].text)
            given = &POSITION_OPTIONS[i];
    }
    return given;
}

bool rp_hand_has_position(void)
{
    return given_position() != NULL;
}

static bool parse_position(const rp_level *level, const char *option, const char *text, rp_anchor plain,
                           rp_position *position, rp_error *err)
{
    return rp_position_parse(level, text, plain, position, err) ||
           rp_fail(err, "--%s is %s", option, err->message);
}

static bool parse_snap(rp_placement *placement, rp_error *err)
{
    placement->snaps_to_onset = typed.snap && strcasecmp(typed.snap, "onset") == 0;
    if (!typed.snap || placement->snaps_to_onset)
        return true;
    if (!rp_number_parse(typed.snap, &placement->snap_beats, err) || placement->snap_beats < 1e-3 ||
        placement->snap_beats > RP_MAX_METER)
        return rp_fail(err, "--snap is \"%.60s\", expected a part of a beat, such as 1/4, or onset",
                       typed.snap);
    return true;
}

static bool parse_where(const rp_level *level, rp_placement *placement, rp_error *err)
{
    const struct position_option *given = given_position();
    if (given) {
        placement->aim = given->aim;
        if (!parse_position(level, given->name, *given->text, given->coordinate, &placement->position, err))
            return false;
    }
    if (typed.by && strchr(typed.by, ':'))
        return rp_fail(err, "--by is \"%.60s\", expected a distance such as 4, 0.5s or x100", typed.by);
    return (!typed.by || parse_position(level, "by", typed.by, RP_ANCHOR_BEAT, &placement->shift, err)) &&
           parse_snap(placement, err);
}

static bool refuse_slip(void *err, const rp_where *place, const rp_value *value, const char *meant)
{
    (void)value;
    return rp_fail(err,
                   "--set: there is no member \"%.60s\"; did you mean \"%s\"? If it is your own, start it "
                   "with x-, or add --allow " RP_MISSPELT,
                   place->key, meant);
}

static bool any_has(const rp_level *level, const char *key)
{
    for (size_t i = 0; i < level->types.count; i++)
        if (rp_object_get(level->types.items[i].members, key))
            return true;
    for (size_t i = 0; i < level->events.count; i++)
        if (rp_object_get(level->events.items[i].members, key))
            return true;
    return false;
}

/* --unset must be able to remove a slip that the level has. */
static bool check_spelling(const rp_level *level, const rp_value *members, rp_error *err)
{
    for (size_t i = 0; i < typed.allowed_checks.count; i++)
        if (strcasecmp(typed.allowed_checks.items[i], RP_MISSPELT) == 0)
            return true;
    for (size_t i = 0; i < typed.unset_members.count; i++) {
        const char *key = typed.unset_members.items[i], *meant = rp_terms_suggest(rp_event_members, key);
        if (meant && !any_has(level, key))
            return rp_fail(err, "--unset: no event has \"%.60s\"; did you mean \"%s\"?", key, meant);
    }
    return rp_terms_find_slips(rp_event_members, members, NULL, refuse_slip, err);
}

static bool parse_members(rp_value **members, rp_error *err)
{
    for (size_t i = 0; i < typed.unset_members.count; i++)
        if (!rp_members_parse_removal(members, typed.unset_members.items[i], err))
            return rp_fail_in(err, "--unset");
    for (size_t i = 0; i < typed.members.count; i++)
        if (!rp_members_parse_setting(members, typed.members.items[i], err))
            return rp_fail_in(err, "--set");
    return true;
}

/* The caller releases *members, even after a failure. */
static bool parse_placement(const rp_level *level, rp_placement *placement, rp_value **members, rp_error *err)
{
    *members = NULL;
    *placement = rp_placement_none();
    placement->type = typed.type;
    placement->id = typed.id;
    placement->color = typed.color;
    placement->length_beats = typed.length_beats;
    placement->anchor = typed.anchor;
    placement->allowed_checks = typed.allowed_checks.items;
    placement->allowed_count = typed.allowed_checks.count;
    for (size_t i = 0; i < typed.allowed_checks.count; i++) {
        int check;
        if (!rp_names_parse(rp_check_names, typed.allowed_checks.items[i], &check, err))
            return rp_fail(err, "--allow is %s", err->message);
    }
    bool ok = parse_where(level, placement, err) && parse_members(members, err) &&
              check_spelling(level, *members, err);
    placement->members = *members;
    return ok;
}

static bool parse_repeat(const rp_level *level, rp_anchor coordinate, rp_repeat *repeat, rp_error *err)
{
    *repeat = (rp_repeat){
        .step = typed.every, .count = typed.count ? (size_t)typed.count : SIZE_MAX, .last = INFINITY};
    if (isnan(typed.every))
        return !(typed.until || typed.count) ||
               rp_fail(err, "--until and --count end a repeat: give --every too");
    if (typed.id)
        return rp_fail(err, "--id names one event, but --every makes many");
    if (typed.count && !typed.until)
        return true;
    if (!typed.until && !level->audio.duration_s)
        return rp_fail(err, "the level has no audio.duration to stop --every: give --until or --count");
    /* Just short of the end: nothing can be played at the very last instant. */
    rp_position last = {RP_ANCHOR_TIME, level->audio.duration_s - 0.001};
    rp_point point;
    if ((typed.until && !parse_position(level, "until", typed.until, coordinate, &last, err)) ||
        !rp_level_locate(level, last.coordinate, last.value, &point, err))
        return false;
    repeat->last = last.coordinate == coordinate ? last.value : rp_point_get(point, coordinate);
    return true;
}

static void remark_if_outside_song(const rp_level *level, rp_position position)
{
    double time_s = rp_level_point(level, position.coordinate, position.value).time_s;
    if (level->audio.duration_s > 0 && (time_s < 0 || time_s > level->audio.duration_s))
        rp_cli_remark("placed at %s, outside the song, which lasts %s", rp_clock(time_s, 3).text,
                      rp_clock(level->audio.duration_s, 3).text);
}

bool rp_hand_add(rp_level *level, rp_error *err)
{
    rp_placement placement;
    rp_repeat repeat;
    rp_value *members;
    bool ok = parse_placement(level, &placement, &members, err) &&
              parse_repeat(level, placement.position.coordinate, &repeat, err) &&
              rp_place_add(level, &placement, isnan(repeat.step) ? NULL : &repeat, err);
    if (ok)
        remark_if_outside_song(level, placement.position);
    rp_value_free(members);
    return ok;
}

bool rp_hand_change(rp_level *level, const rp_selection *selection, size_t *count, rp_error *err)
{
    rp_placement placement;
    rp_value *members;
    bool ok = parse_placement(level, &placement, &members, err) &&
              rp_place_change(level, selection, &placement, count, err);
    rp_value_free(members);
    return ok;
}

bool rp_hand_declare(rp_level *level, const char *type, const char *extends, rp_error *err)
{
    rp_placement defaults;
    rp_value *members;
    bool ok = parse_placement(level, &defaults, &members, err) &&
              rp_place_declare(level, type, extends, &defaults, err);
    rp_value_free(members);
    return ok;
}
