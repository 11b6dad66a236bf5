/* form.h - form, duplicate-id and unknown-type: is the document well made? */
#ifndef RP_CHECK_FORM_H
#define RP_CHECK_FORM_H

#include "check/finding.h"
#include "level/level.h"

/* Turns a failure to read the level into a finding, unless memory ran out. */
bool rp_check_unreadable(rp_findings *findings, rp_error *err);
/* The members that the reader leaves as JSON. Loads the analysis, which the caller clears. */
bool rp_check_form(rp_findings *findings, rp_analysis *analysis, rp_error *err);
bool rp_check_ids(rp_findings *findings, rp_error *err);
bool rp_check_types(rp_findings *findings, rp_error *err);

#endif
