/* revision.h - cuts the rows of a table from rp-export down to what was edited in them, since the level may
 * have changed too. A row's stamp says what it held. A table with no stamps can only be held against the
 * level. Private. */
#ifndef RP_CHARTS_REVISION_H
#define RP_CHARTS_REVISION_H

#include "charts/row.h"

typedef struct rp_revision rp_revision;

/* Borrows `rows`. NULL means failure. */
rp_revision *rp_revision_new(rp_rows *rows, bool has_stamps, rp_error *err);
/* Call it on every row, and then rp_revision_reduce on every row. */
bool rp_revision_survey(rp_revision *revision, const rp_row *row, rp_error *err);
/* Empties the cells that were not edited, and puts places into the level's present timing. New cells last
 * until the next call. Fails at a clash. */
bool rp_revision_reduce(rp_revision *revision, rp_row *row, bool *is_left_out, rp_error *err);
/* Fails for what only the whole table shows. Messages give a line. */
bool rp_revision_finish(const rp_revision *revision, rp_error *err);
void rp_revision_free(rp_revision *revision);

#endif
