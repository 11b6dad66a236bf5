/* settings.c - rp-wave's options, how they combine, and what the terminal can show. */
#include "wave/settings.h"

#include "base/names.h"
#include "base/number.h"
#include "base/os.h"
#include "base/path.h"
#include "cli/position.h"
#include "cli/report.h"
#include "draw/dat.h"
#include "draw/image.h"
#include "draw/text.h"

#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LEAST_SPAN_S 0.0001
enum { DEFAULT_COLUMNS = 80, LEAST_SIZE = 2 };
enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

static const char *const format_names[] = {"text", "json",     "peaks", "svg", "png",
                                           "dat",  "dat-json", "tsv",   NULL};
static const char *const bits_names[] = {"8", "16", NULL};
static const char *const color_names[] = {"auto", "always", "never", NULL};

/* What is written: a format, or this for the summary as text. */
enum { TABLE = FORMAT_TSV + 1 };
#define ONLY(kind) (1U << (kind))
#define IMAGES (ONLY(FORMAT_SVG) | ONLY(FORMAT_PNG))
#define PICTURES (ONLY(FORMAT_TEXT) | IMAGES)
#define DATS (ONLY(FORMAT_DAT) | ONLY(FORMAT_DAT_JSON))
#define NUMBERS (ONLY(FORMAT_JSON) | ONLY(FORMAT_PEAKS) | DATS)

static void check_uses(const settings *chosen)
{
    static const struct {
        const char *option;
        unsigned kinds;
    } uses[] = {
        {"at", PICTURES},
        {"x", PICTURES},
        {"height", PICTURES},
        {"side", IMAGES},
        {"width", PICTURES | ONLY(TABLE)},
        {"from", PICTURES | NUMBERS},
        {"to", PICTURES | NUMBERS},
        {"split-channels", PICTURES | NUMBERS},
        {"bucket", NUMBERS},
        {"bits", DATS},
        {"audio-path", ONLY(FORMAT_JSON)},
    };
    if (chosen->summary && chosen->format != FORMAT_TEXT && chosen->format != FORMAT_TSV)
        rp_cli_misuse("--format %s takes one file and no --summary; a summary is text or tsv",
                      format_names[chosen->format]);
    unsigned kind = ONLY(chosen->summary && chosen->format == FORMAT_TEXT ? TABLE : chosen->format);
    for (size_t i = 0; i < RP_COUNT(uses); i++)
        if (rp_cli_given(uses[i].option) && !(uses[i].kinds & kind))
            rp_cli_misuse("--%s does not go with %s%s", uses[i].option,
                          chosen->summary ? "a summary" : "--format ",
                          chosen->summary ? "" : format_names[chosen->format]);
}

static void check_cursor(void)
{
    bool has_cursor = rp_cli_given("at") || rp_cli_given("x");
    if (rp_cli_given("at") && rp_cli_given("x"))
        rp_cli_misuse("--at and --x both place the cursor: give one");
    if (rp_cli_given("span") && (!has_cursor || rp_cli_given("from") || rp_cli_given("to")))
        rp_cli_misuse("--span goes with --at or --x, in place of --from and --to");
}

static void check_format(const settings *chosen)
{
    if (chosen->format == FORMAT_TEXT &&
        (chosen->width > RP_TERMINAL_MAX_WIDTH || chosen->height > RP_TEXT_MAX_ROWS))
        rp_cli_misuse("text has at most %d columns (--width) and %d rows (--height)", RP_TERMINAL_MAX_WIDTH,
                      RP_TEXT_MAX_ROWS);
    if ((ONLY(chosen->format) & DATS) && chosen->bucket_frames == 1)
        rp_cli_misuse("--bucket is 1, expected %d or more for this format", RP_DAT_MIN_BUCKET_FRAMES);
    if ((chosen->format == FORMAT_PNG || chosen->format == FORMAT_DAT) && rp_path_is_stream(chosen->output) &&
        isatty(STDOUT_FILENO))
        rp_cli_misuse("--format %s is binary, and the output is a terminal: add -o FILE",
                      format_names[chosen->format]);
}

static int terminal_width(const char *output)
{
    const char *columns = getenv("COLUMNS");
    long width = rp_path_is_stream(output) ? rp_os_terminal_columns(STDOUT_FILENO) : 0;
    if (!width && columns)
        width = strtol(columns, NULL, 10);
    return width > 0 ? (int)rp_clamp((double)width, RP_TERMINAL_MIN_WIDTH, RP_TERMINAL_MAX_WIDTH)
                     : DEFAULT_COLUMNS;
}

static rp_terminal describe_terminal(const settings *chosen, bool ascii, int color)
{
    return (rp_terminal){.width = chosen->width > 0 ? (int)chosen->width : terminal_width(chosen->output),
                         .has_unicode =
                             setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0 && !ascii,
                         .has_color = color == COLOR_AUTO ? !ascii && rp_cli_wants_color(chosen->output)
                                                          : color == COLOR_ALWAYS};
}

settings settings_parse(int argc, char **argv)
{
    settings chosen = {.at_s = NAN, .x = NAN, .span_s = 8, .from_s = NAN, .to_s = NAN};
    bool ascii = false;
    int color = COLOR_AUTO;
    int bits = 1;
    const rp_option options[] = {
        RP_OPT_OUTPUT(&chosen.output),
        RP_OPT_CHOICE("format", &chosen.format, format_names, "what to write; the extension of -o can say"),
        RP_OPT_FLAG("summary", &chosen.summary, "a row for each file, as with several files"),
        RP_OPT_FLAG("split-channels", &chosen.split_channels, "keep the channels apart"),
        RP_OPT_HEADING("The part to show"),
        RP_OPT_STRING("from", "POSITION", &chosen.from,
                      "start at this time (12.5), or in a level a beat (16b), bar (5:1b) or x (x9000)"),
        RP_OPT_STRING("to", "POSITION", &chosen.to, "end there"),
        RP_OPT_STRING("at", "POSITION", &chosen.at, "put a cursor in the middle, there"),
        RP_OPT_NUMBER("x", "UNITS", &chosen.x, -RP_MAX_X, RP_MAX_X, "or at this place in a level"),
        RP_OPT_SECONDS("span", &chosen.span_s, LEAST_SPAN_S, RP_AUDIO_MAX_DURATION_S,
                       "how much to show around the cursor"),
        RP_OPT_HEADING("Pictures"),
        RP_OPT_INTEGER("width", "N", &chosen.width, RP_TERMINAL_MIN_WIDTH, RP_CANVAS_MAX_WIDTH,
                       "columns (the terminal's), or pixels (1200)"),
        RP_OPT_INTEGER("height", "N", &chosen.height, LEAST_SIZE, RP_CANVAS_MAX_HEIGHT,
                       "of the waveform, in rows (12) or pixels (200)"),
        RP_OPT_FLAG("side", &chosen.side,
                    "in SVG and PNG, add the level from the side with the runner's path"),
        RP_OPT_FLAG("ascii", &ascii, "plain ASCII, whatever the locale"),
        RP_OPT_CHOICE("color", &color, color_names, "when to colour text"),
        RP_OPT_HEADING("Numbers"),
        RP_OPT_INTEGER("bucket", "FRAMES", &chosen.bucket_frames, 1, INT32_MAX,
                       "frames for each point (peaks 5, dat 256)"),
        RP_OPT_CHOICE("bits", &bits, bits_names, "of each value in dat and dat-json"),
        RP_OPT_HEADING("Levels"),
        RP_OPT_STRING("audio", "FILE", &chosen.audio, "the song, in place of the level's audio.path"),
        RP_OPT_STRING("audio-path", "PATH", &chosen.audio_path, "the audio.path to write for piped audio"),
        RP_OPT_BASE(&chosen.base),
        RP_OPT_END};
    const rp_tool tool = {.name = "rp-wave",
                          .usage = "[options] [AUDIO|LEVEL]\n--summary [options] FILE...",
                          .purpose = "Show or summarise the sound of a song or a level.",
                          .example = "rp-wave level.json --at 1:05",
                          .options = options,
                          .max_files = SIZE_MAX};
    chosen.files = rp_cli_parse(&tool, argc, argv);
    int by_extension = chosen.output ? rp_names_find(format_names, rp_path_extension(chosen.output)) : -1;
    if (!rp_cli_given("format") && by_extension >= 0)
        chosen.format = by_extension;
    chosen.summary = chosen.summary || chosen.files.count > 1 || chosen.format == FORMAT_TSV;
    chosen.bits = bits == 0 ? 8 : 16;
    check_uses(&chosen);
    check_cursor();
    check_format(&chosen);
    chosen.terminal = describe_terminal(&chosen, ascii, color);
    return chosen;
}

static bool locate(const rp_level *level, const char *option, const char *text, double *time_s, rp_error *err)
{
    if (!rp_cli_position_s(level, option, text, time_s, err))
        return false;
    return !text || (*time_s >= 0 && *time_s <= RP_AUDIO_MAX_DURATION_S) ||
           rp_fail(err, "--%s is at %s s, expected a time from 0 to %s", option, rp_decimal(*time_s, 6).text,
                   rp_shortest(RP_AUDIO_MAX_DURATION_S).text);
}

bool settings_locate(settings *chosen, const rp_level *level, rp_error *err)
{
    if (!locate(level, "from", chosen->from, &chosen->from_s, err) ||
        !locate(level, "to", chosen->to, &chosen->to_s, err) ||
        !locate(level, "at", chosen->at, &chosen->at_s, err))
        return false;
    double from_s = chosen->from ? chosen->from_s : 0;
    return !chosen->to || chosen->to_s >= from_s + LEAST_SPAN_S ||
           rp_fail(err, "--to is at %s s, expected a time after %s", rp_decimal(chosen->to_s, 6).text,
                   rp_decimal(from_s, 6).text);
}
