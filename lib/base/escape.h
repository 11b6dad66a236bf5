/* escape.h - append a user's text so that it stays text where it is going.
 * Bytes that are not UTF-8 become U+FFFD, or an escape where the destination has one. */
#ifndef RP_BASE_ESCAPE_H
#define RP_BASE_ESCAPE_H

#include "base/text.h"

/* Changes nothing else. */
void rp_escape_invalid(rp_text *text, const char *string);
/* With its quotes. */
void rp_escape_json(rp_text *text, const char *string);
/* For content, or an attribute in either kind of quotes. */
void rp_escape_xml(rp_text *text, const char *string);
/* On one line: control and direction characters are shown as escapes such as \x1b. */
void rp_escape_terminal(rp_text *text, const char *string);
/* The same for what opens a line, where GitHub's runner takes :: for a command: `guard` goes before such a
 * string, as "./" may before a path. */
void rp_escape_line_start(rp_text *text, const char *string, const char *guard);
/* One word of a POSIX shell command, quoted only if it needs to be. */
void rp_escape_shell(rp_text *text, const char *string);
/* As rp_escape_shell, with ./ before a path that would pass for an option. */
void rp_escape_shell_path(rp_text *text, const char *path);

#endif
