/* names.h - choosing from a NULL-terminated list of names. */
#ifndef RP_BASE_NAMES_H
#define RP_BASE_NAMES_H

#include "base/error.h"

/* The index of `name`, in any letter case, or -1. */
int rp_names_find(const char *const *names, const char *name);
/* In this letter case only. */
bool rp_names_contain(const char *const *names, const char *name);
/* A message reads `"pink", expected red, blue or green`. */
bool rp_names_parse(const char *const *names, const char *name, int *index, rp_error *err);
/* Whether `typed` is likely a slip for `name`: one letter added, dropped, changed or swapped. */
bool rp_names_alike(const char *typed, const char *name);

enum { RP_SPELLING_BYTES = 32 };

/* A name in a place where users may have names of their own, made ready to be held against ours. */
typedef struct rp_spelling {
    char letters[RP_SPELLING_BYTES];
    size_t length; /* 0 for one that is plainly their own: it opens with x- or a sign, or is very long */
    bool is_word;  /* an ordinary one, such as "weight" */
} rp_spelling;

rp_spelling rp_spelling_of(const char *typed);
/* Warier than rp_names_alike. How many slips would have made this of `name`, or -1 if that is unlikely.
 * Letter case, and what stands between words, count for none. */
int rp_spelling_slips(const rp_spelling *typed, const char *name);

#endif
