/* report.h - the figures of a run, as text or JSON. */
#ifndef RP_PLAY_REPORT_H
#define RP_PLAY_REPORT_H

#include "base/text.h"
#include "game/summary.h"

void report_write_text(rp_text *text, const rp_summary *s, const char *name);
void report_write_json(rp_text *text, const rp_summary *s, const char *name);

#endif
