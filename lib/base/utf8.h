/* utf8.h - all text is UTF-8 once it is in. Every reader's bytes come in through rp_text_decode. */
#ifndef RP_BASE_UTF8_H
#define RP_BASE_UTF8_H

#include "base/text.h"

#include <stdint.h>

typedef struct rp_encoding {
    const char *name; /* as --encoding gave it, in iconv's words; with NULL, uchardet tells */
    char guess[32];   /* what uchardet told, unless the text was Unicode and so left no doubt */
} rp_encoding;

/* Turns bytes into UTF-8 with no byte-order mark and no NUL, in place. `encoding` is NULL in a reader that
 * has no --encoding. Bytes that are UTF-8 already cost one scan. A failure leaves them as they were. */
bool rp_text_decode(rp_text *text, rp_encoding *encoding, rp_error *err);

/* Gives the length of the character that opens a NUL-terminated string, or 0 if it is not UTF-8. */
size_t rp_utf8_next(const char *string, uint32_t *code_point);
bool rp_utf8_valid(const char *string);

#endif
