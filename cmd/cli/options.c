#include "cli/options.h"

#include "base/input.h"
#include "base/names.h"
#include "base/number.h"
#include "base/output.h"
#include "base/version.h"
#include "cli/help.h"
#include "cli/protect.h"
#include "cli/report.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_OPTIONS = 128, MAX_WORD_LISTS = 8, MAX_WORDS = 4096 };

/* A process has one command line. These are copies, since the caller's may not outlast the parsing. */
static rp_tool current_tool;
static rp_option table[MAX_OPTIONS];
static bool given[MAX_OPTIONS];
static size_t table_size;

void rp_cli_misuse(const char *format, ...)
{
    char message[sizeof(rp_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    rp_cli_remark("%s", message);
    fprintf(stderr, "Try '%s --help'.\n", current_tool.name);
    exit(RP_EXIT_UNUSABLE);
}

static void flatten(const rp_option *options)
{
    for (const rp_option *option = options; option->kind != RP_OPTION_END; option++) {
        if (option->kind == RP_OPTION_GROUP)
            flatten(option->to.group);
        else if (option->kind != RP_OPTION_HEADING && table_size < MAX_OPTIONS)
            table[table_size++] = *option;
    }
}

/* Names are never abbreviated: a later option would break the scripts that did so. */
static size_t find_long(const char *word, size_t length)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)length, word);
    for (size_t i = 0; i < table_size; i++)
        if (strcmp(table[i].name, name) == 0)
            return i;
    for (size_t i = 0; i < table_size; i++)
        if (rp_names_alike(name, table[i].name) || (length > 2 && !strncmp(table[i].name, name, length)))
            rp_cli_misuse("there is no option --%s; did you mean --%s?", name, table[i].name);
    rp_cli_misuse("there is no option --%s", name);
}

static size_t find_short(const char *word)
{
    for (size_t i = 0; i < table_size; i++)
        if (table[i].letter == word[1])
            return i;
    rp_cli_misuse("there is no option %s; for a file of that name, write ./%s", word, word);
}

static double parse_number(const rp_option *option, const char *text)
{
    rp_error err;
    double value;
    size_t length = strlen(text);
    char bare[64] = "";
    if (option->kind == RP_OPTION_SECONDS && length > 1 && length < sizeof bare && text[length - 1] == 's') {
        memcpy(bare, text, length - 1); /* the unit, as a position may have it */
        text = bare;
    }
    if (!(option->kind == RP_OPTION_SECONDS ? rp_seconds_parse : rp_number_parse)(text, &value, &err))
        rp_cli_misuse("--%s is %s", option->name, err.message);
    bool whole = option->kind == RP_OPTION_INTEGER;
    if (value < option->min || value > option->max || (whole && value != floor(value)))
        rp_cli_misuse("--%s is %s, expected a %snumber from %s to %s", option->name, text,
                      whole ? "whole " : "", rp_shortest(option->min).text, rp_shortest(option->max).text);
    return value;
}

/* From static room, so that tools have no list to free on each way out. */
static void add_word(const rp_option *option, const char *word)
{
    static const char *lists[MAX_WORD_LISTS][MAX_WORDS];
    static size_t lists_used;
    rp_words *words = option->to.words;
    if (!words->items && lists_used < MAX_WORD_LISTS)
        words->items = lists[lists_used++];
    if (!words->items || words->count == MAX_WORDS)
        rp_cli_misuse("--%s is given more than %d times, which is the limit", option->name, MAX_WORDS);
    words->items[words->count++] = word;
}

static void store(const rp_option *option, const char *text)
{
    rp_error err;
    if (!*text)
        rp_cli_misuse("--%s is empty, expected a value", option->name);
    if (option->kind == RP_OPTION_INTEGER)
        *option->to.integer = (long)parse_number(option, text);
    else if (option->kind == RP_OPTION_STRING)
        *option->to.string = text;
    else if (option->kind == RP_OPTION_WORDS)
        add_word(option, text);
    else if (option->kind != RP_OPTION_CHOICE)
        *option->to.number = parse_number(option, text);
    else if (!rp_names_parse(option->choices, text, option->to.choice, &err))
        rp_cli_misuse("--%s is %s", option->name, err.message);
}

/* Returns how many words it used. `next` is NULL at the end of the line. */
static int parse_option(const char *word, const char *next)
{
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    size_t index = is_long ? find_long(word + 2, length - 2) : find_short(word);
    const char *attached = word[length] ? word + length + is_long : NULL;
    const rp_option *option = &table[index];
    if (given[index] && option->is_single)
        rp_cli_misuse("--%s is given twice, and takes one value: pipe one run into another", option->name);
    given[index] = true;
    if (option->kind == RP_OPTION_FLAG) {
        if (attached)
            rp_cli_misuse("--%s takes no value", option->name);
        if (option->to.flag)
            *option->to.flag = true;
        return 1;
    }
    if (!attached && !next)
        rp_cli_misuse("--%s needs a value", option->name);
    store(option, attached ? attached : next);
    return attached ? 1 : 2;
}

/* Before any option is stored, so that --help shows the defaults. */
static void answer_help_or_version(const rp_tool *tool, char **argv)
{
    for (char **word = argv + 1; *word && strcmp(*word, "--") != 0; word++) {
        rp_text text = {0};
        if (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0)
            rp_cli_add_help(&text, tool);
        else if (strcmp(*word, "--version") == 0)
            rp_text_printf(&text, "%s (rptools) " RP_VERSION "\n", tool->name);
        else
            continue;
        rp_error err;
        bool ok = rp_file_write(NULL, &text, &err);
        rp_text_clear(&text);
        exit(rp_cli_finish(ok, &err));
    }
}

static void protect(rp_words operands)
{
    static const char *results[RP_MAX_RESULTS], *values[MAX_OPTIONS];
    rp_command_files files = {.results.items = results,
                              .operands = operands,
                              .values.items = values,
                              .overwrites = rp_cli_given("overwrite")};
    for (size_t i = 0; i < table_size; i++) {
        const rp_option *option = &table[i];
        if (!given[i] || option->kind != RP_OPTION_STRING)
            continue;
        if (!option->is_result)
            values[files.values.count++] = *option->to.string;
        else if (files.results.count < RP_MAX_RESULTS)
            results[files.results.count++] = *option->to.string;
        if (current_tool.replay_option && strcmp(option->name, current_tool.replay_option) == 0)
            files.replay = *option->to.string;
    }
    rp_cli_protect(&current_tool, &files);
}

rp_words rp_cli_parse(const rp_tool *tool, int argc, char **argv)
{
    current_tool = *tool;
    rp_cli_set_name(tool->name);
    rp_input_set_warner(tool->is_editor ? NULL : rp_cli_remark_once);
    signal(SIGPIPE, SIG_DFL); /* a closed pipe ends us quietly, whatever the parent chose */
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is a failed write, which we clean up after */
    flatten(tool->options);
    answer_help_or_version(tool, argv);

    rp_words files = {.items = (const char **)argv + 1}; /* gathered over the words already read */
    bool options_ended = false;
    for (int i = 1; i < argc;) {
        if (options_ended || argv[i][0] != '-' || !argv[i][1]) {
            files.items[files.count++] = argv[i++];
        } else if (strcmp(argv[i], "--") == 0) {
            options_ended = true;
            i++;
        } else {
            i += parse_option(argv[i], argv[i + 1]);
        }
    }
    if (files.count > tool->max_files)
        rp_cli_misuse("%s is one file too many", files.items[tool->max_files]);
    files.items[files.count] = NULL;
    protect(files);
    return files;
}

void rp_cli_expect_input(const char *path)
{
    if (path || !isatty(STDIN_FILENO))
        return;
    rp_text usage = {0};
    rp_cli_add_usage(&usage, &current_tool);
    fprintf(stderr, "%sName a file or pipe one in. Try '%s --help'.\n", rp_text_string(&usage),
            current_tool.name);
    rp_text_clear(&usage);
    exit(RP_EXIT_UNUSABLE);
}

bool rp_cli_given(const char *name)
{
    for (size_t i = 0; i < table_size; i++)
        if (given[i] && strcmp(table[i].name, name) == 0)
            return true;
    return false;
}

const char *rp_cli_first_given(const rp_option *options)
{
    for (const rp_option *option = options; option->kind != RP_OPTION_END; option++) {
        const char *name = option->kind == RP_OPTION_GROUP ? rp_cli_first_given(option->to.group) : NULL;
        if (name || (option->name && rp_cli_given(option->name)))
            return name ? name : option->name;
    }
    return NULL;
}
