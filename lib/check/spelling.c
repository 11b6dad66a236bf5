/* misspelt: is a member that no tool knows a slip for one that they do, or one that they know on a type
 * that ignores it? */
#include "check/checks.h"

#include "base/names.h"
#include "level/aside.h"
#include "level/targets.h"
#include "level/vocabulary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A script can put one slip into every event; past these many findings the rest are only counted. */
enum { MOST_ALIKE = 10, MOST_FINDINGS = 100 };

typedef struct search {
    rp_findings *findings;
    rp_error *err;
    const rp_event *event; /* the one in hand, or NULL */
    size_t first;          /* the index of our first finding */
    struct {
        const char *typed;
        size_t unlisted;
    } slips[MOST_FINDINGS];
} search;

static bool add_steps(rp_value *path, const rp_where *place, rp_error *err)
{
    return !place ||
           (add_steps(path, place->parent, err) &&
            rp_list_add(
                path, place->key ? rp_value_of_text(place->key) : rp_value_of_integer((int64_t)place->index),
                err));
}

/* The option of rp-place that sets a member, with its value. False if there is none. */
static bool add_setting(rp_text *fix, const char *meant, const rp_value *value)
{
    static const char *const places[] = {"id", "type", "anchor", "beat", "time", "x", "end", "extends", NULL};
    bool is_length = strcmp(meant, "length") == 0;
    if (rp_names_contain(places, meant) || (is_length && !(rp_value_number(value) > 0)))
        return false;
    rp_text setting = {0};
    if (!is_length)
        rp_text_printf(&setting, "%s=", meant);
    rp_value_write(&setting, value);
    rp_fix_add_option(fix, is_length ? "--length" : "--set", rp_text_string(&setting));
    fix->failed |= setting.failed;
    rp_text_clear(&setting);
    return true;
}

/* rp-place can change the members of an event, and of a type. */
static void write_fixes(const search *s, rp_finding *finding, const rp_where *place, const rp_value *value,
                        const char *meant)
{
    const rp_where *holder = place->parent, *list = holder ? holder->parent : NULL;
    if (!list || list->parent || !(s->event || (holder->key && strcmp(list->key, "types") == 0)))
        return;
    const char *option = s->event ? "--edit" : "--declare", *name = s->event ? s->event->id : holder->key;
    rp_findings_open_fix(s->findings, &finding->fix, "rp-place");
    rp_fix_add_option(&finding->fix, option, name);
    rp_fix_add_option(&finding->fix, "--unset", place->key);
    bool can_rename = !strpbrk(place->key, ".=") && add_setting(&finding->fix, meant, value);
    rp_findings_close_fix(s->findings, &finding->fix);
    if (!can_rename) {
        rp_text_truncate(&finding->fix, 0);
        return;
    }
    finding->alternative_does = "keep it";
    rp_findings_write_fix(s->findings, &finding->alternative, "rp-place", option, name, "--allow",
                          RP_MISSPELT, NULL);
}

/* False, with the slip counted, if enough like it are listed. */
static bool has_room(search *s, const char *typed)
{
    size_t count = s->findings->count - s->first, alike = 0, last = count - 1;
    for (size_t i = 0; i < count; i++)
        if (strcmp(s->slips[i].typed, typed) == 0) {
            alike++;
            last = i;
        }
    if (alike < MOST_ALIKE && count < MOST_FINDINGS) {
        s->slips[count].typed = typed;
        return true;
    }
    s->slips[last].unlisted++;
    return false;
}

static bool is_listed(search *s, const rp_where *place)
{
    return rp_findings_want(s->findings, RP_CHECK_MISSPELT, s->event) && has_room(s, place->key);
}

/* On failure there is nothing to clear. */
static bool begin(search *s, rp_finding *finding, const rp_where *place, const char *meant)
{
    rp_value *path = rp_value_new(RP_VALUE_LIST);
    if (!(path || rp_fail_memory(s->err)) || !add_steps(path, place, s->err)) {
        rp_value_free(path);
        return false;
    }
    *finding =
        s->event ? rp_finding_about(RP_CHECK_MISSPELT, s->event) : rp_finding_at(RP_CHECK_MISSPELT, NAN);
    finding->details =
        RP_OBJECT({"path", path}, {"meant", meant ? rp_value_of_text(meant) : rp_value_new(RP_VALUE_NULL)});
    if (!finding->details)
        return rp_fail_memory(s->err);
    rp_where_write(&finding->message, place);
    return true;
}

static bool report(void *context, const rp_where *place, const rp_value *value, const char *meant)
{
    search *s = context;
    rp_finding finding;
    if (!is_listed(s, place))
        return true;
    if (!begin(s, &finding, place, meant))
        return false;
    finding.line = value->line;
    rp_text_printf(&finding.message, " is ignored; is it \"%s\"? A name of your own can start with x-",
                   meant);
    write_fixes(s, &finding, place, value, meant);
    return rp_findings_add(s->findings, &finding, s->err);
}

/* A member of the event in hand, or else of the declared `type`. */
static bool report_idle(search *s, const rp_where *place, size_t line, const char *type, const char *why)
{
    rp_finding finding;
    if (!is_listed(s, place))
        return true;
    if (!begin(s, &finding, place, NULL))
        return false;
    finding.line = line;
    rp_text_printf(&finding.message, " is ignored %s. A name of your own can start with x-", why);
    const char *option = s->event ? "--edit" : "--declare", *name = s->event ? s->event->id : type;
    bool is_end = strcmp(place->key, "end") == 0; /* which setting the type takes away */
    rp_findings_write_fix(s->findings, &finding.fix, "rp-place", option, name, is_end ? "--type" : "--unset",
                          is_end ? type : place->key, NULL);
    finding.alternative_does = "keep it";
    rp_findings_write_fix(s->findings, &finding.alternative, "rp-place", option, name, "--allow", RP_MISSPELT,
                          NULL);
    return rp_findings_add(s->findings, &finding, s->err);
}

static bool search_idle(search *s, const rp_value *members, const rp_where *place, const char *type,
                        rp_kind kind)
{
    char by_kind[32];
    snprintf(by_kind, sizeof by_kind, "by a%s %s", strchr("aeiou", *rp_kinds[kind].name) ? "n" : "",
             rp_kinds[kind].name);
    if (kind == RP_KIND_UNKNOWN || rp_object_allows_slips(members))
        return true;
    RP_EACH_MEMBER (member, members) {
        const char *key = member->key, *why = NULL;
        bool is_height = strcmp(key, "height") == 0;
        if (rp_kind_ignores(kind, key) || (s->event && strcmp(key, "length") == 0))
            why = by_kind;
        else if (is_height && !(rp_value_is_number(member) && fabs(rp_value_number(member)) <= RP_MAX_HEIGHT))
            why = "unless it is a number from -1000000 to 1000000";
        else if (is_height && s->event && rp_event_boss(s->findings->level, s->event))
            why = "by a boss's attack";
        else if (strcmp(key, "part") == 0 && s->event && !rp_event_boss(s->findings->level, s->event))
            why = "unless a boss is named";
        if (why && !rp_value_is(member, RP_VALUE_NULL) &&
            !report_idle(s, RP_IN_KEY(place, key), member->line, type, why))
            return false;
    }
    return !s->event || !s->event->has_end || !rp_kind_is_instant(kind) ||
           rp_type_default(s->findings->level, type, "length") ||
           report_idle(s, RP_IN_KEY(place, "end"), 0, type, by_kind);
}

static bool search_types(search *s, const rp_types *types)
{
    bool ok = true;
    for (size_t i = 0; ok && i < types->count; i++) {
        const rp_type *type = &types->items[i];
        ok = search_idle(s, type->members, RP_IN_KEY(RP_IN_KEY(NULL, "types"), type->name), type->name,
                         type->kind);
    }
    return ok;
}

static bool search_timing(search *s, const rp_level *level)
{
    const rp_member *runner_terms = rp_terms_within(rp_level_members, "runner");
    const rp_member *segment_terms = rp_terms_within(rp_level_members, "tempo");
    const rp_where *tempo = RP_IN_KEY(NULL, "tempo"), *runner = RP_IN_KEY(NULL, "runner"),
                   *changes = RP_IN_KEY(runner, "changes");
    bool ok = rp_terms_find_slips(rp_terms_within(rp_level_members, "audio"), level->audio.members,
                                  RP_IN_KEY(NULL, "audio"), report, s);
    for (size_t i = 0; ok && i < level->tempo.count; i++)
        ok = rp_terms_find_slips(segment_terms, level->tempo.items[i].members, RP_IN_INDEX(tempo, i), report,
                                 s);
    if (!ok || rp_object_allows_slips(level->runner.members))
        return ok;
    ok = rp_terms_find_slips(runner_terms, level->runner.members, runner, report, s);
    for (size_t i = 0; ok && i < level->runner.changes.count; i++) {
        const rp_speed_change *change = &level->runner.changes.items[i];
        ok = rp_terms_find_slips(rp_terms_within(runner_terms, "changes"), change->members,
                                 RP_IN_INDEX(changes, change->source_index), report, s);
    }
    return ok;
}

static bool search_event(search *s, const rp_event *event, const char *list, const rp_member *terms)
{
    const rp_where *place = RP_IN_INDEX(RP_IN_KEY(NULL, list), event->source_index);
    return rp_terms_find_slips(terms, event->members, place, report, s) &&
           rp_terms_find_slips(rp_terms_within(rp_event_members, "end"), event->end_members,
                               RP_IN_KEY(place, "end"), report, s);
}

static bool search_events(search *s, const rp_level *level)
{
    bool ok = true;
    for (size_t i = 0; ok && i < level->aside.count; i++)
        ok = search_event(s, &level->aside.items[i], RP_ASIDE_MEMBER, rp_aside_members);
    for (size_t i = 0; ok && i < level->events.count; i++) {
        s->event = &level->events.items[i];
        ok = search_event(s, s->event, "events", rp_event_members) &&
             search_idle(s, s->event->members, RP_EVENT_PLACE(s->event), s->event->type, s->event->kind);
    }
    return ok;
}

bool rp_check_spelling(rp_checking *checking, rp_error *err)
{
    rp_findings *findings = checking->findings;
    const rp_level *level = findings->level;
    if (!rp_findings_want(findings, RP_CHECK_MISSPELT, NULL) || rp_object_allows_slips(level->members))
        return true;
    search s = {.findings = findings, .err = err, .first = findings->count};
    bool ok = rp_terms_find_slips(rp_level_members, level->members, NULL, report, &s) &&
              search_timing(&s, level) && search_types(&s, &level->types) && search_events(&s, level);
    for (size_t i = 0; ok && s.first + i < findings->count; i++) {
        rp_finding *finding = &findings->items[s.first + i];
        if (!s.slips[i].unlisted)
            continue;
        rp_text_printf(&finding->message, " (%zu more are not listed)", s.slips[i].unlisted);
        rp_finding_add_figure(finding, "unlisted", (double)s.slips[i].unlisted);
        ok = rp_text_ok(&finding->message, err);
    }
    return ok;
}
