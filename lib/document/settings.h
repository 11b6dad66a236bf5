/* settings.h - members as people type them, gathered for rp_placement.members.
 * *members may start as NULL; the caller releases it, even after a failure. Dots in a key reach inside. */
#ifndef RP_DOCUMENT_SETTINGS_H
#define RP_DOCUMENT_SETTINGS_H

#include "base/value.h"

/* KEY=VALUE. A value that is not JSON is a string. */
bool rp_members_parse_setting(rp_value **members, const char *setting, rp_error *err);
bool rp_members_parse_removal(rp_value **members, const char *key, rp_error *err);
/* The VALUE alone, for the member `key`. NULL means that memory ran out. */
rp_value *rp_member_parse(const char *key, const char *text);

#endif
