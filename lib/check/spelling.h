/* spelling.h - misspelt: is a member that no tool knows a slip for one that they do? */
#ifndef RP_CHECK_SPELLING_H
#define RP_CHECK_SPELLING_H

#include "check/finding.h"

bool rp_check_spelling(rp_findings *findings, rp_error *err);

#endif
