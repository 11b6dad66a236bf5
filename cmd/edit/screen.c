#include "edit/screen.h"

#include "base/escape.h"
#include "base/utf8.h"
#include "cli/report.h"

#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

enum { ESCAPE_DELAY_MS = 50 };

static SCREEN *screen;
static rp_terminal terminal;
static volatile sig_atomic_t ending_signal;

static void note_signal(int number)
{
    ending_signal = number;
}

/* endwin is not safe in a handler, but we are dying anyway, and the terminal is the user's. */
static void restore_and_die(int number)
{
    endwin(); // NOLINT(bugprone-signal-handler)
    raise(number);
}

static void catch_signals(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM},
                     faults[] = {SIGABRT, SIGBUS, SIGFPE, SIGSEGV};
    for (size_t i = 0; i < RP_COUNT(endings); i++)
        sigaction(endings[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    for (size_t i = 0; i < RP_COUNT(faults); i++)
        sigaction(faults[i], &(struct sigaction){.sa_handler = restore_and_die, .sa_flags = SA_RESETHAND},
                  NULL);
}

bool rp_screen_open(rp_error *err)
{
    setlocale(LC_CTYPE, "");
    catch_signals();
    screen = newterm(NULL, stdout, stdin);
    if (!screen || !tigetstr("cup")) {
        rp_screen_close();
        return rp_fail(err, "cannot draw on this terminal: set TERM, for example to xterm-256color");
    }
    endwin(); /* until it has been resumed once, ncurses flushes at every move of the cursor */
    refresh();
    typeahead(-1);
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    curs_set(0);
    mouseinterval(0);
    mousemask(ALL_MOUSE_EVENTS, NULL);
    terminal.has_unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    terminal.has_color =
        rp_cli_wants_color(NULL) && has_colors() && start_color() == OK && use_default_colors() == OK;
    return true;
}

void rp_screen_close(void)
{
    if (!screen)
        return;
    endwin();
    delscreen(screen);
    screen = NULL;
}

void rp_screen_die_if_signalled(void)
{
    if (ending_signal) {
        signal(ending_signal, SIG_DFL);
        raise(ending_signal);
    }
}

bool rp_screen_must_end(void)
{
    return ending_signal != 0;
}

int rp_screen_key(int timeout_ms)
{
    wint_t key;
    timeout(timeout_ms);
    int kind = ending_signal ? ERR : get_wch(&key);
    if (kind == KEY_CODE_YES)
        return key == KEY_ENTER ? '\n' : RP_KEY((int)key);
    if (kind == OK)
        return key == '\r' ? '\n' : (int)key;
    struct pollfd input = {.fd = STDIN_FILENO};
    if (poll(&input, 1, 0) > 0) /* only a hang-up or an error answers */
        ending_signal = SIGHUP;
    return RP_NO_KEY;
}

const rp_terminal *rp_screen_terminal(void)
{
    terminal.width = COLS;
    return &terminal;
}

const char *rp_screen_pick(const char *unicode, const char *ascii)
{
    return rp_terminal_pick(&terminal, unicode, ascii);
}

/* On a terminal of 8 colours, the one with the same strong primaries; greys are its own colour. */
static int color_of(rp_ink ink)
{
    enum { CUBE_START = 16, CUBE_SIDE = 6, GREYS_START = 232 };
    if (!ink || COLORS >= 256)
        return ink ? ink : -1;
    int cube = ink - CUBE_START;
    int red = cube / (CUBE_SIDE * CUBE_SIDE), green = cube / CUBE_SIDE % CUBE_SIDE, blue = cube % CUBE_SIDE;
    int mean = (red + green + blue) / 3;
    int color = (red > mean) * COLOR_RED + (green > mean) * COLOR_GREEN + (blue > mean) * COLOR_BLUE;
    return ink < GREYS_START && color ? color : -1;
}

/* Remembered, since curses looks a pair up slowly. There are too few in use for it to take one back. */
static short pair_of(rp_ink ink, rp_ink paper)
{
    static short pairs[256][256];
    if (!terminal.has_color || (!ink && !paper))
        return 0;
    short *pair = &pairs[ink & 255][paper & 255];
    if (!*pair)
        *pair = (short)alloc_pair(color_of(ink), color_of(paper));
    return *pair > 0 ? *pair : 0;
}

void rp_screen_erase(rp_ink likely_ink)
{
    bkgdset(' ' | COLOR_PAIR(pair_of(likely_ink, 0)));
    erase();
    bkgdset(' ');
}

static void put_character(int row, int column, uint32_t code_point, rp_ink ink, rp_ink paper, attr_t style)
{
    cchar_t cell;
    setcchar(&cell, (wchar_t[]){(wchar_t)code_point, 0}, style, pair_of(ink, paper), NULL);
    mvadd_wch(row, column, &cell);
}

void rp_screen_put(int row, int column, const char *glyph, rp_ink ink, rp_ink paper, attr_t style)
{
    uint32_t code_point;
    rp_utf8_next(glyph, &code_point);
    put_character(row, column, code_point ? code_point : ' ', ink, paper, style);
}

int rp_screen_write(int row, int column, int end_column, const char *text, rp_ink ink, attr_t style)
{
    rp_text safe = {0};
    rp_escape_terminal(&safe, text);
    for (const char *at = rp_text_string(&safe); *at;) {
        uint32_t code_point;
        at += rp_utf8_next(at, &code_point);
        int width = wcwidth((wchar_t)code_point);
        if (width < 0) {
            code_point = '?';
            width = 1;
        }
        if (column + width > end_column)
            break;
        if (width)
            put_character(row, column, code_point, ink, 0, style);
        column += width;
    }
    rp_text_clear(&safe);
    return column;
}

/* In bytes, which are never fewer than columns. */
static size_t first_row_length(const char *text)
{
    size_t width = (size_t)COLS, length = strnlen(text, width + 1);
    if (length <= width)
        return length;
    for (; length > 1; length--)
        if (text[length - 1] == ' ')
            return length;
    while (width > 1 && (text[width] & 0xC0) == 0x80)
        width--;
    return width;
}

void rp_screen_write_rows(int row, const char *text, rp_ink ink, attr_t style)
{
    for (; *text && row < LINES; row++) {
        size_t length = first_row_length(text);
        char part[RP_TERMINAL_MAX_WIDTH];
        snprintf(part, sizeof part, "%.*s", (int)length, text);
        rp_screen_write(row, 0, COLS, part, ink, style);
        text += length;
    }
}

int rp_screen_rows_for(const char *text, int most)
{
    int rows = 1;
    for (text += first_row_length(text); *text && rows < most; text += first_row_length(text))
        rows++;
    return rows;
}
