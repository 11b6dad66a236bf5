#include "base/names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

int rp_names_find(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (strcasecmp(names[i], name) == 0)
            return i;
    return -1;
}

bool rp_names_contain(const char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

bool rp_names_parse(const char *const *names, const char *name, int *index, rp_error *err)
{
    int found = rp_names_find(names, name);
    if (found >= 0) {
        *index = found;
        return true;
    }
    rp_error_set(err, "\"%.60s\", expected", name);
    for (int i = 0; names[i]; i++) {
        size_t length = strlen(err->message);
        const char *before = i == 0 ? " " : names[i + 1] ? ", " : " or ";
        snprintf(err->message + length, sizeof err->message - length, "%s%s", before, names[i]);
    }
    return false;
}

bool rp_names_alike(const char *typed, const char *name)
{
    while (*typed && tolower((unsigned char)*typed) == tolower((unsigned char)*name)) {
        typed++;
        name++;
    }
    if (!*typed || !*name)
        return strlen(typed) + strlen(name) <= 1;
    bool swapped = typed[0] == name[1] && typed[1] == name[0] && strcasecmp(typed + 2, name + 2) == 0;
    return swapped || !strcasecmp(typed + 1, name) || !strcasecmp(typed, name + 1) ||
           !strcasecmp(typed + 1, name + 1);
}

/* Words that lie a letter from a name of ours, and that a designer may well mean. In order. */
/* clang-format off */
static const char *const OTHER_WORDS[] = {
    "abort", "actor", "affect", "aglow", "allot", "alloy", "alto", "apart", "art", "arts", "audit", "bad",
    "ban", "bang", "bank", "bass", "bat", "bath", "bead", "beak", "beam", "bean", "bear", "beast", "belt",
    "bend", "bent", "best", "bet", "beta", "bind", "block", "boat", "bond", "bounced", "bound", "bout",
    "boy", "brand", "came", "cart", "chances", "changed", "chant", "char", "charges", "charm", "chars",
    "chat", "clock", "colon", "core", "crops", "damaged", "dart", "darts", "date", "dead", "dearly",
    "decay", "dime", "ditch", "dock", "drops", "eat", "eight", "extents", "factory", "fame", "fate", "feat",
    "flock", "formal", "found", "fractured", "game", "gate", "gunner", "hand", "harp", "hate", "head",
    "healing", "hearing", "heat", "heating", "join", "joins", "joint", "lack", "lake", "land", "lane",
    "lapel", "later", "leading", "leaf", "leak", "lean", "leap", "led", "lime", "load", "loc", "look",
    "luck", "maps", "mash", "mask", "masks", "mast", "mate", "math", "mats", "meat", "mess", "mime", "miss",
    "mock", "modal", "mode", "modes", "moss", "mound", "named", "nearly", "neat", "orange", "ounce", "pact",
    "paint", "park", "party", "pass", "past", "patch", "patent", "pinch", "plate", "point", "points",
    "port", "ports", "pounce", "pound", "print", "rage", "ranged", "ranger", "rate", "read", "reading",
    "relay", "rock", "roles", "round", "ruler", "runes", "sale", "same", "sand", "scare", "scope", "seat",
    "seed", "shop", "shore", "side", "sine", "site", "slate", "smart", "sock", "speedy", "spend", "spore",
    "stale", "star", "stars", "step", "stomp", "store", "tame", "tape", "tapes", "temp", "tide", "tie",
    "tile", "timed", "timer", "tire", "titled", "tome", "top", "typed", "vents", "viral", "wand", "war",
    "ward", "warm", "warn", "wasp", "weight", "witch", "wound", "yearly",
};
/* clang-format on */

static int compare_words(const void *word, const void *item)
{
    return strcmp(word, *(const char *const *)item);
}

/* Lower case, with nothing between the words. Gives the length; 0 if it is too long. */
static size_t fold(const char *name, char letters[RP_SPELLING_BYTES])
{
    size_t length = 0;
    for (; *name && length < RP_SPELLING_BYTES - 1; name++)
        if (*name != '_' && *name != '-' && *name != ' ')
            letters[length++] = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
    letters[length] = '\0';
    return *name ? 0 : length;
}

rp_spelling rp_spelling_of(const char *typed)
{
    rp_spelling spelling = {0};
    bool is_marked =
        !strncasecmp(typed, "x-", 2) || !strncasecmp(typed, "x_", 2) || ispunct((unsigned char)*typed);
    spelling.length = is_marked ? 0 : fold(typed, spelling.letters);
    spelling.is_word =
        bsearch(spelling.letters, OTHER_WORDS, RP_COUNT(OTHER_WORDS), sizeof *OTHER_WORDS, compare_words);
    return spelling;
}

/* Whether at most `most` letters added, dropped, changed or swapped make one of the other. */
static bool is_within(const char *a, const char *b, int most)
{
    while (*a && *a == *b) {
        a++;
        b++;
    }
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)most;
    return most > 0 && (is_within(a + 1, b, most - 1) || is_within(a, b + 1, most - 1) ||
                        is_within(a + 1, b + 1, most - 1) ||
                        (a[0] == b[1] && a[1] == b[0] && is_within(a + 2, b + 2, most - 1)));
}

/* Nearly any change to three letters makes another word, but for two swapped or one struck twice. */
static bool is_stumble(const char *typed, const char *name)
{
    size_t i = 0;
    while (name[i] && typed[i] == name[i])
        i++;
    if (i > 0 && typed[i] == name[i - 1] && strcmp(typed + i + 1, name + i) == 0)
        return true;
    return name[i] && name[i + 1] && typed[i] == name[i + 1] && typed[i + 1] == name[i] &&
           strcmp(typed + i + 2, name + i + 2) == 0;
}

int rp_spelling_slips(const rp_spelling *typed, const char *name)
{
    enum { SHORT = 3, LONG = 9 };
    char letters[RP_SPELLING_BYTES];
    size_t length = typed->length ? fold(name, letters) : 0;
    if (!length || length > typed->length + 2 || typed->length > length + 2)
        return -1;
    if (strcmp(typed->letters, letters) == 0)
        return 0;
    bool is_numbered = typed->length > length && isdigit((unsigned char)typed->letters[length]);
    if (typed->is_word || is_numbered || length < SHORT)
        return -1;
    if (length == SHORT)
        return is_stumble(typed->letters, letters) ? 1 : -1;
    if (is_within(typed->letters, letters, 1))
        return 1;
    return length >= LONG && *typed->letters == *letters && is_within(typed->letters, letters, 2) ? 2 : -1;
}
