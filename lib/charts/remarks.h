/* remarks.h - what a conversion has to tell its user: what it left out, and how far it rounded. */
#ifndef RP_CHARTS_REMARKS_H
#define RP_CHARTS_REMARKS_H

#include "base/utf8.h"

/* Starts zeroed. A failed addition is remembered, as in rp_text. They hold users' text raw. */
typedef struct rp_remarks {
    rp_text text; /* a NUL after each remark */
} rp_remarks;

void rp_remarks_add(rp_remarks *remarks, const char *format, ...) RP_PRINTF(2, 3);
/* Unless `count` is 0, adds "VERB 3 NOUNs DETAIL", such as "left out 3 mines". */
void rp_remarks_count(rp_remarks *remarks, const char *verb, size_t count, const char *noun,
                      const char *detail);
/* Names the encoding, if it was a guess. */
void rp_remarks_add_encoding(rp_remarks *remarks, const rp_encoding *encoding);
/* The remark after `previous`, or the first for NULL. NULL after the last. */
const char *rp_remarks_next(const rp_remarks *remarks, const char *previous);
bool rp_remarks_ok(const rp_remarks *remarks, rp_error *err);
void rp_remarks_clear(rp_remarks *remarks);

#endif
