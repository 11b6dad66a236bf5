#include "level/vocabulary.h"

#include "base/names.h"
#include "level/types.h"

#include <string.h>

static const rp_member *next_term(const rp_member *term)
{
    term++;
    return term->name ? term : term->within;
}

static const rp_member *find_term(const rp_member *terms, const char *name)
{
    while (terms && (*terms->name != *name || strcmp(terms->name, name) != 0))
        terms = next_term(terms);
    return terms;
}

const rp_member *rp_terms_within(const rp_member *terms, const char *name)
{
    const rp_member *term = find_term(terms, name);
    return term ? term->within : NULL;
}

const char *rp_terms_suggest(const rp_member *terms, const char *typed)
{
    if (find_term(terms, typed))
        return NULL;
    rp_spelling spelling = rp_spelling_of(typed);
    const char *best = NULL;
    int fewest = 0;
    for (const rp_member *term = terms; term; term = next_term(term)) {
        int slips = rp_spelling_slips(&spelling, term->name);
        if (slips >= 0 && (!best || slips < fewest)) {
            best = term->name;
            fewest = slips;
        }
    }
    return best;
}

bool rp_object_allows_slips(const rp_value *object)
{
    return rp_checks_include(rp_object_get(object, "allow"), RP_MISSPELT);
}

/* As "sounds": [...] is, in which nobody means "sound". */
static bool is_own_list(const rp_member *terms, const char *typed, const rp_value *value, const char *meant)
{
    size_t length = strlen(meant);
    return rp_value_is(value, RP_VALUE_LIST) && strncmp(typed, meant, length) == 0 &&
           strcmp(typed + length, "s") == 0 && !rp_terms_within(terms, meant) && strcmp(meant, "allow") != 0;
}

static bool search_member(const rp_member *term, const rp_value *value, const rp_where *place,
                          rp_slip_sink *sink, void *context)
{
    if (rp_value_is(value, RP_VALUE_OBJECT) && term->storage != RP_AS_NAMED)
        return rp_terms_find_slips(term->within, value, place, sink, context);
    RP_EACH_MEMBER (item, value)
        if (!rp_terms_find_slips(term->within, item, RP_IN_KEY(place, item->key), sink, context))
            return false;
    for (size_t i = 0; i < rp_list_count(value); i++)
        if (!rp_terms_find_slips(term->within, rp_list_at(value, i), RP_IN_INDEX(place, i), sink, context))
            return false;
    return true;
}

bool rp_terms_find_slips(const rp_member *terms, const rp_value *object, const rp_where *place,
                         rp_slip_sink *sink, void *context)
{
    if (rp_object_allows_slips(object))
        return true;
    RP_EACH_MEMBER (value, object) {
        const char *key = value->key;
        const rp_member *term = find_term(terms, key);
        const char *meant = term || rp_value_is(value, RP_VALUE_NULL) ? NULL : rp_terms_suggest(terms, key);
        if (meant && !is_own_list(terms, key, value, meant) &&
            !sink(context, RP_IN_KEY(place, key), value, meant))
            return false;
        if (term && term->within && !term->is_partial &&
            !search_member(term, value, RP_IN_KEY(place, key), sink, context))
            return false;
    }
    return true;
}
