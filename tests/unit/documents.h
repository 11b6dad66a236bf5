/* documents.h - levels written out in a test. Texts here have ' for ". */
#ifndef RP_TESTS_DOCUMENTS_H
#define RP_TESTS_DOCUMENTS_H

#include "document/document.h"

/* The three texts joined, with their quotes put right. */
rp_text quoted(const char *before, const char *text, const char *after);
/* `members` are all but the format and the version. */
bool parse(rp_level *level, const char *members);
void assert_writes(const rp_level *level, const char *part);

#endif
