/* report.h - a verdict as text for a person, a script or a CI service. Each of these appends. */
#ifndef RP_CHECK_REPORT_H
#define RP_CHECK_REPORT_H

#include "check/check.h"

typedef enum rp_report_format {
    RP_REPORT_TEXT,
    RP_REPORT_JSON,
    RP_REPORT_JUNIT,
    RP_REPORT_GITHUB
} rp_report_format;
/* NULL-terminated, in the order of the enum. */
extern const char *const rp_report_format_names[];

/* JUnit's counts. */
typedef struct rp_test_counts {
    size_t tests, failures, errors;
} rp_test_counts;

typedef struct rp_annotation {
    rp_check check;
    size_t turn;       /* how many of its level's findings, of its severity, matter more */
    size_t level;      /* for the caller to set, with the next: its place among the levels */
    const char *lines; /* borrowed: the level's commands */
    size_t start, length;
} rp_annotation;

typedef struct rp_annotations {
    rp_annotation *items;
    size_t count, capacity;
} rp_annotations;

void rp_report_text(rp_text *text, const rp_verdict *verdict, bool with_color);
/* One line. */
void rp_report_json(rp_text *text, const rp_verdict *verdict);
/* One testsuite element, for between the opening and the closing. */
rp_test_counts rp_report_junit(rp_text *text, const rp_verdict *verdict, bool strict);
void rp_report_junit_opening(rp_text *text, rp_test_counts all);
void rp_report_junit_closing(rp_text *text);
/* A workflow command for each finding, which GitHub shows on the line of the file. The caller frees `items`.
 */
bool rp_report_github(rp_text *text, rp_annotations *annotations, const rp_verdict *verdict, bool strict,
                      rp_error *err);
/* GitHub shows ten of each severity, so this appends those of all levels with the most important first. */
void rp_report_github_in_order(rp_text *text, rp_annotations *all);
/* A text report as Markdown for the step's summary, in at most `room` bytes. */
void rp_report_github_summary(rp_text *text, const char *report, size_t room);
/* An SVG of the error along the song. */
void rp_report_plot(rp_text *text, const rp_verdict *verdict, double tolerance_ms);

/* Words that the formats share. They hold users' text raw. */

const char *rp_finding_severity(const rp_finding *finding);
/* The event and the time, as far as it has them, then the message. */
void rp_finding_tell(rp_text *text, const rp_finding *finding);
/* A line for the fix and one for the alternative, each after a newline, as far as it has them. */
void rp_finding_tell_fixes(rp_text *text, const rp_finding *finding);
/* The outcome and how the level plays; then `separator`, how the sound was heard, and the median and worst
 * error. It holds no user's text. */
void rp_verdict_tell(rp_text *text, const rp_verdict *verdict, const char *separator);
/* Passes `raw` through `escape`, such as rp_escape_xml, and empties it. */
void rp_report_add_escaped(rp_text *text, rp_text *raw, void (*escape)(rp_text *, const char *));

#endif
