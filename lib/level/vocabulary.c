#include "level/vocabulary.h"

#include "base/names.h"

#include <string.h>
#include <strings.h>

/* clang-format off */
#define T(word) {.name = #word}
#define HOLDS(word, terms) {.name = #word, .within = (terms)}
#define NAMES(word, terms) {.name = #word, .within = (terms), .is_keyed = true}
#define THEN(terms) {.within = (terms)}

static const rp_term AUDIO[] = {T(path), T(duration), T(sample_rate), T(channels), T(sha256), {0}};
static const rp_term SEGMENT[] = {T(beat), T(time), T(bpm), T(meter), T(stop), T(delay), T(warp), {0}};
static const rp_term POINT[] = {T(beat), T(time), T(x), {0}};
static const rp_term CHANGE[] = {T(anchor), T(factor), THEN(POINT)};
static const rp_term RUNNER[] = {T(origin), T(speed), HOLDS(changes, CHANGE), {0}};
static const rp_term RULES[] = {
    T(early), T(late), T(on_time), T(press_interval), T(color_change), T(jump_beats), T(max_jump_beats),
    T(jump_height), T(retry_beats), {0}};
static const rp_term ABOUT[] = {T(title), T(artist), T(author), T(chart), T(display_bpm), {0}};

static const rp_term WEAPON[] = {T(mass), T(speed), T(damage), T(contact_time), T(bounce), T(range), {0}};
static const rp_term RAY[] = {T(origin), T(direction), {0}};
static const rp_term MIDI[] = {T(pitch), T(velocity), T(channel), T(duration), {0}};
static const rp_term DEFAULTS[] = {
    T(anchor), T(color), T(length), T(label), T(allow), T(sound), T(props), T(low), T(velocity), T(height),
    T(body), T(lead), T(heading), T(effect), T(lock), T(target), T(part), T(point), T(direction),
    HOLDS(ray, RAY), T(weapon), THEN(WEAPON)};
static const rp_term TYPE[] = {T(extends), THEN(DEFAULTS)};
const rp_term rp_event_terms[] = {
    T(auto), T(id), T(type), T(beat), T(time), T(x), HOLDS(end, POINT), HOLDS(midi, MIDI), THEN(DEFAULTS)};
static const rp_term ASIDE[] = {T(joint), THEN(rp_event_terms)};

static const rp_term SOLID[] = {
    T(hp), T(mass), T(break_impulse), T(scale), T(up), T(simulate), T(linear_damping), T(angular_damping),
    T(lock_move), T(lock_turn), {0}};
static const rp_term PART[] = {T(name), T(parent), T(vital), T(size), T(at), T(mesh), THEN(SOLID)};
static const rp_term BODY[] = {T(model), HOLDS(parts, PART), THEN(SOLID)};

static const rp_term CANDIDATE[] = {T(bpm), T(score), {0}};
static const rp_term PASSAGE[] = {T(start), T(end), T(confidence), {0}};
static const rp_term SECTION[] = {T(start), T(end), T(energy), T(label), {0}};
static const rp_term ONSET[] = {T(time), T(strength), T(band), T(sustain), {0}};
static const rp_term ANALYSIS[] = {
    T(confidence), HOLDS(candidates, CANDIDATE), HOLDS(tempo, SEGMENT), HOLDS(passages, PASSAGE),
    HOLDS(sections, SECTION), HOLDS(onsets, ONSET), T(fingerprint), {0}};

/* Only tools write what `waveform` and `fracture` hold. */
const rp_term rp_level_terms[] = {
    T(format), T(version), HOLDS(audio, AUDIO), HOLDS(tempo, SEGMENT), HOLDS(runner, RUNNER), NAMES(types, TYPE),
    HOLDS(rules, RULES), NAMES(bodies, BODY), NAMES(weapons, WEAPON), T(units_per_metre), HOLDS(about, ABOUT),
    HOLDS(events, rp_event_terms), HOLDS(aside, ASIDE), HOLDS(analysis, ANALYSIS), T(waveform), T(fracture),
    T(allow), T(props), {0}};
/* clang-format on */

static const rp_term *next_term(const rp_term *term)
{
    term++;
    return term->name ? term : term->within;
}

static const rp_term *find_term(const rp_term *terms, const char *name)
{
    while (terms && (*terms->name != *name || strcmp(terms->name, name) != 0))
        terms = next_term(terms);
    return terms;
}

const rp_term *rp_terms_within(const rp_term *terms, const char *name)
{
    const rp_term *term = find_term(terms, name);
    return term ? term->within : NULL;
}

const char *rp_terms_suggest(const rp_term *terms, const char *typed)
{
    if (find_term(terms, typed))
        return NULL;
    rp_spelling spelling = rp_spelling_of(typed);
    const char *best = NULL;
    int fewest = 0;
    for (const rp_term *term = terms; term; term = next_term(term)) {
        int slips = rp_spelling_slips(&spelling, term->name);
        if (slips >= 0 && (!best || slips < fewest)) {
            best = term->name;
            fewest = slips;
        }
    }
    return best;
}

bool rp_object_allows_slips(const json_t *object)
{
    const json_t *allow = json_object_get(object, "allow");
    for (size_t i = 0; i < json_array_size(allow); i++) {
        const char *check = json_string_value(json_array_get(allow, i));
        if (check && strcasecmp(check, RP_MISSPELT) == 0)
            return true;
    }
    return false;
}

/* As "sounds": [...] is, in which nobody means "sound". */
static bool is_own_list(const rp_term *terms, const char *typed, const json_t *value, const char *meant)
{
    size_t length = strlen(meant);
    return json_is_array(value) && strncmp(typed, meant, length) == 0 && strcmp(typed + length, "s") == 0 &&
           !rp_terms_within(terms, meant) && strcmp(meant, "allow") != 0;
}

static bool search_member(const rp_term *term, json_t *value, const rp_where *place, rp_slip_sink *sink,
                          void *context)
{
    if (json_is_object(value) && !term->is_keyed)
        return rp_terms_find_slips(term->within, value, place, sink, context);
    const char *key;
    size_t index;
    json_t *item;
    json_object_foreach (value, key, item)
        if (!rp_terms_find_slips(term->within, item, RP_IN_KEY(place, key), sink, context))
            return false;
    json_array_foreach (value, index, item)
        if (!rp_terms_find_slips(term->within, item, RP_IN_INDEX(place, index), sink, context))
            return false;
    return true;
}

bool rp_terms_find_slips(const rp_term *terms, const json_t *object, const rp_where *place,
                         rp_slip_sink *sink, void *context)
{
    if (rp_object_allows_slips(object))
        return true;
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        const rp_term *term = find_term(terms, key);
        const char *meant = term || json_is_null(value) ? NULL : rp_terms_suggest(terms, key);
        if (meant && !is_own_list(terms, key, value, meant) &&
            !sink(context, RP_IN_KEY(place, key), value, meant))
            return false;
        if (term && term->within && !search_member(term, value, RP_IN_KEY(place, key), sink, context))
            return false;
    }
    return true;
}
