/* options.h - one table of options gives a tool its parsing, its range checks and its --help. */
#ifndef RP_CLI_OPTIONS_H
#define RP_CLI_OPTIONS_H

#include "base/error.h"

/* Strings that point into argv. */
typedef struct rp_words {
    const char **items;
    size_t count;
} rp_words;

typedef enum rp_option_kind {
    RP_OPTION_END,
    RP_OPTION_HEADING,
    RP_OPTION_GROUP,
    RP_OPTION_FLAG,
    RP_OPTION_NUMBER,
    RP_OPTION_SECONDS,
    RP_OPTION_INTEGER,
    RP_OPTION_STRING,
    RP_OPTION_CHOICE,
    RP_OPTION_WORDS
} rp_option_kind;

/* What a variable holds before parsing is its default, which --help shows. To tell that an option was not
 * given, start it at NAN, at NULL, or outside its range. */
typedef struct rp_option {
    rp_option_kind kind;
    char letter;
    bool is_single;   /* a second one is refused, rather than taken in place of the first */
    bool is_result;   /* it names a file to write: see protect.h */
    const char *name; /* without its dashes */
    const char *value_name, *help;
    double min, max;
    const char *const *choices; /* NULL-terminated */
    union {
        bool *flag;
        double *number;
        long *integer;
        const char **string;
        int *choice;
        rp_words *words;
        const struct rp_option *group;
    } to;
} rp_option;

// clang-format off
#define RP_OPT_FLAG(name_, to_, help_) \
    {.kind = RP_OPTION_FLAG, .name = (name_), .to.flag = (to_), .help = (help_)}
/* Takes 0.5, 0,5 and 1/2. */
#define RP_OPT_NUMBER(name_, value_name_, to_, min_, max_, help_) \
    {.kind = RP_OPTION_NUMBER, .name = (name_), .value_name = (value_name_), .to.number = (to_), \
     .min = (min_), .max = (max_), .help = (help_)}
/* Takes 1:23.5 as well. */
#define RP_OPT_SECONDS(name_, to_, min_, max_, help_) \
    {.kind = RP_OPTION_SECONDS, .name = (name_), .value_name = "SECONDS", .to.number = (to_), \
     .min = (min_), .max = (max_), .help = (help_)}
#define RP_OPT_INTEGER(name_, value_name_, to_, min_, max_, help_) \
    {.kind = RP_OPTION_INTEGER, .name = (name_), .value_name = (value_name_), .to.integer = (to_), \
     .min = (min_), .max = (max_), .help = (help_)}
#define RP_OPT_STRING(name_, value_name_, to_, help_) \
    {.kind = RP_OPTION_STRING, .name = (name_), .value_name = (value_name_), .to.string = (to_), .help = (help_)}
/* For what people might expect to add up when it is repeated. */
#define RP_OPT_SINGLE(name_, value_name_, to_, help_) \
    {.kind = RP_OPTION_STRING, .is_single = true, .name = (name_), .value_name = (value_name_), \
     .to.string = (to_), .help = (help_)}
/* A file to write, besides that of -o. */
#define RP_OPT_RESULT(name_, value_name_, to_, help_) \
    {.kind = RP_OPTION_STRING, .is_result = true, .name = (name_), .value_name = (value_name_), \
     .to.string = (to_), .help = (help_)}
#define RP_OPT_CHOICE(name_, to_, choices_, help_) \
    {.kind = RP_OPTION_CHOICE, .name = (name_), .to.choice = (to_), .choices = (choices_), .help = (help_)}
/* May be given many times. */
#define RP_OPT_WORDS(name_, value_name_, to_, help_) \
    {.kind = RP_OPTION_WORDS, .name = (name_), .value_name = (value_name_), .to.words = (to_), .help = (help_)}
#define RP_OPT_HEADING(title) {.kind = RP_OPTION_HEADING, .help = (title)}
/* The options of another table, in this place. */
#define RP_OPT_GROUP(table) {.kind = RP_OPTION_GROUP, .to.group = (table)}
#define RP_OPT_END {.kind = RP_OPTION_END}

/* The options that tools share. */
#define RP_OPT_OUTPUT_AS(to_, help_) \
    {.kind = RP_OPTION_STRING, .is_result = true, .name = "output", .letter = 'o', .value_name = "FILE", \
     .to.string = (to_), .help = (help_)}, \
    {.kind = RP_OPTION_FLAG, .name = "overwrite", .help = "replace a file even if work or an input is lost"}
/* -o, and --overwrite with it. */
#define RP_OPT_OUTPUT(to_) RP_OPT_OUTPUT_AS(to_, "write the result to FILE; a level may replace its own input")
#define RP_OPT_BASE(to_) \
    RP_OPT_STRING("base", "DIR", to_, "the folder that paths in a piped level are relative to")
#define RP_OPT_ENCODING(to_, of_) \
    RP_OPT_STRING("encoding", "NAME", to_, "of " of_ ", such as CP932; else told by content")
#define RP_OPT_SEED(to_) \
    RP_OPT_INTEGER("seed", "N", to_, 0, 9e15, "the same seed gives the same result")
// clang-format on

typedef struct rp_tool {
    const char *name;
    const char *usage;   /* what follows the name, such as "[options] [LEVEL]"; a line for each form */
    const char *purpose; /* one sentence */
    const char *example; /* a command line */
    const rp_option *options;
    size_t max_files;
    bool writes_sound;         /* otherwise -o may not replace a song */
    bool is_editor;            /* it saves when asked to, and holds no lock in between */
    const char *replay_option; /* the result that is a replay, and may replace the one that was read */
} rp_tool;

/* Fills the options' variables and returns the operands. There is always a first: it is NULL, with a count
 * of 0, when none was given. Exits with 0 after --help or --version, and with 2 on misuse. */
rp_words rp_cli_parse(const rp_tool *tool, int argc, char **argv);
/* Call it before reading `path`: shows the usage and exits with 2, rather than wait for a terminal. */
void rp_cli_expect_input(const char *path);
/* Reports misuse that the table cannot see, points to --help and exits with 2. */
_Noreturn void rp_cli_misuse(const char *format, ...) RP_PRINTF(1, 2);
/* Whether the command line had this option. */
bool rp_cli_given(const char *name);
/* The name of the first option of a table that the command line had, or NULL. */
const char *rp_cli_first_given(const rp_option *options);

#endif
