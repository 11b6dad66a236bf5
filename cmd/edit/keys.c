/* One table gives each key its command and its line of help. */
#include "edit/input.h"

#include "draw/palette.h"
#include "edit/commands.h"
#include "edit/files.h"
#include "edit/grid.h"
#include "edit/screen.h"
#include "edit/select.h"

#include <ctype.h>
#include <string.h>

enum { MOST_KEYS = 5, HELP_WIDTH = 40, HELP_KEY_WIDTH = 14, HELP_WAIT_MS = 1000 };

typedef enum effect {
    LOOKS,  /* it can run before a new level's beat has been found */
    READS,  /* it needs the level */
    CHANGES /* and is a step of the history */
} effect;

/* A line of the help. With no command it is a heading, or only words. */
typedef struct binding {
    char label[HELP_KEY_WIDTH], help[HELP_WIDTH];
    rp_command *command;
    effect effect;
    struct {
        int key, argument;
    } keys[MOST_KEYS];
} binding;

static rp_command show_help;

// clang-format off
static const binding COMMANDS[] = {
    {.help = "Listen and move"},
    {"Space", "play or pause", rp_play_or_pause, LOOKS, {{' ', 0}}},
    {"< >", "slower, faster playback", rp_change_rate, LOOKS, {{'<', -1}, {'>', 1}}},
    {"m e", "metronome, event sounds", rp_toggle_hearing, READS, {{'m', RP_HEAR_METRONOME}, {'e', RP_HEAR_EVENTS}}},
    {"l", "loop the range", rp_toggle_loop, READS, {{'l', 0}}},
    {"Left Right", "step along the snap grid", rp_step, READS, {{RP_KEY(KEY_LEFT), -1}, {RP_KEY(KEY_RIGHT), 1}}},
    {"\\ /", "coarser, finer snap", rp_change_snap, LOOKS, {{'\\', -1}, {'/', 1}}},
    {", . PgUp PgDn", "by bar", rp_jump_bar, READS, {{',', -1}, {'.', 1}, {RP_KEY(KEY_PPAGE), -1}, {RP_KEY(KEY_NPAGE), 1}}},
    {"[ ]", "by onset", rp_jump_onset, READS, {{'[', -1}, {']', 1}}},
    {"N n Tab", "by event", rp_jump_event, READS, {{'N', -1}, {'n', 1}, {RP_KEY(KEY_BTAB), -1}, {'\t', 1}}},
    {"F", "to the next finding", rp_jump_finding, READS, {{'F', 1}}},
    {"g", "to a time, x or beat", rp_jump_typed, READS, {{'g', 0}}},
    {"0 Home End", "to the beginning, the end", rp_jump_to_end, LOOKS, {{'0', -1}, {RP_KEY(KEY_HOME), -1}, {RP_KEY(KEY_END), 1}}},
    {"+ - Up Down", "zoom in, out", rp_zoom, LOOKS, {{'+', 1}, {'=', 1}, {'-', -1}, {RP_KEY(KEY_UP), 1}, {RP_KEY(KEY_DOWN), -1}}},
    {"z", "show the whole song", rp_zoom, LOOKS, {{'z', 0}}},
    {.help = "Timing"},
    {"f", "first beat at the cursor", rp_set_first_beat, CHANGES, {{'f', 0}}},
    {"T", "type a tempo", rp_type_tempo, CHANGES, {{'T', 0}}},
    {"i", "tap a tempo", rp_tap_tempo, CHANGES, {{'i', 0}}},
    {"@", "a new tempo from here", rp_add_tempo_change, CHANGES, {{'@', 0}}},
    {"|", "pin a beat at the cursor", rp_pin_at_cursor, CHANGES, {{'|', 0}}},
    {"#", "remove a change of tempo", rp_remove_tempo_change, CHANGES, {{'#', 0}}},
    {"M", "tempo map from a file", rp_load_tempo, CHANGES, {{'M', 0}}},
    {"{ }", "halve, double the tempo", rp_change_octave, CHANGES, {{'{', -1}, {'}', 1}}},
    {"S", "type the runner's speed", rp_type_speed, CHANGES, {{'S', 0}}},
    {"R", "reload audio and repair", rp_reload_audio, CHANGES, {{'R', 0}}},
    {"!", "try it in rp-play", rp_playtest, READS, {{'!', 0}}},
    {.help = "Place, paused or along with the music"},
    {.command = rp_place_kind}, /* stands for the lines of all kinds */
    {"5 6 7 8 9", "your own types, in order", rp_place_declared, CHANGES, {{'5', 0}, {'6', 1}, {'7', 2}, {'8', 3}, {'9', 4}}},
    {"a", "any type, by name", rp_place_named, CHANGES, {{'a', 0}}},
    {"1 2 3 4", "red, blue, green, black", rp_choose_color, CHANGES,
     {{'1', RP_COLOR_RED}, {'2', RP_COLOR_BLUE}, {'3', RP_COLOR_GREEN}, {'4', RP_COLOR_BLACK}}},
    {"G", "generate range or song", rp_generate, CHANGES, {{'G', 0}}},
    {.help = "Change what is selected or here"},
    {"v", "start or end a range", rp_mark_range, READS, {{'v', 0}}},
    {"Enter", "select the event here", rp_pick_at_cursor, READS, {{'\n', 0}}},
    {"A Esc", "select all, none", rp_pick_all, READS, {{'A', true}, {RP_CONTROL('A'), true}, {RP_KEY_ESCAPE, false}}},
    {"H L", "move by a step", rp_nudge, CHANGES, {{'H', -1}, {'L', 1}, {RP_KEY(KEY_SLEFT), -1}, {RP_KEY(KEY_SRIGHT), 1}}},
    {"( )", "shorten, lengthen", rp_stretch_length, CHANGES, {{'(', -1}, {')', 1}}},
    {"U D", "ground or coin up, down", rp_raise, CHANGES, {{'U', 1}, {'D', -1}}},
    {":", "set a member", rp_set_member, CHANGES, {{':', 0}}},
    {"y", "copy", rp_copy, READS, {{'y', 0}}},
    {"x", "cut", rp_cut, CHANGES, {{'x', 0}}},
    {"P", "paste", rp_paste, CHANGES, {{'P', 0}}},
    {"d Delete", "delete", rp_delete, CHANGES, {{'d', 0}, {RP_KEY(KEY_DC), 0}, {RP_KEY(KEY_BACKSPACE), 0}}},
    {"u r", "undo, redo", rp_undo_or_redo, READS, {{'u', -1}, {'r', 1}, {RP_CONTROL('R'), 1}}},
    {"s W", "save, save a copy", rp_save, READS, {{'s', false}, {'W', true}}},
    {"q", "quit", rp_quit, LOOKS, {{'q', 0}}},
    {.help = "Mouse"},
    {.label = "click", .help = "go there, or select"},
    {.label = "Ctrl+click", .help = "add to the selection"},
    {.label = "drag", .help = "move events, mark a range"},
    {.label = "right, middle", .help = "cut, paste"},
    {.label = "wheel", .help = "step; with Ctrl, zoom"},
    {.help = "Mouse, on the bars and tempos"},
    {.label = "drag", .help = "pin the beat elsewhere"},
    {.label = "middle, right", .help = "new tempo, remove it"},
    {"?", "this help", show_help, LOOKS, {{'?', 0}, {RP_KEY(KEY_F(1)), 0}}},
};
// clang-format on

/* The keys that the manual promises. Any other kind takes the first letter of its name that is free, in
 * either case. */
static const char KIND_KEYS[RP_KIND_UNKNOWN] = {
    [RP_KIND_BLOCK] = 'b', [RP_KIND_HOLD] = 'h',  [RP_KIND_GAP] = 'j',        [RP_KIND_PAD] = 'p',
    [RP_KIND_SHOT] = 't',  [RP_KIND_BOSS] = 'B',  [RP_KIND_CHECKPOINT] = 'k', [RP_KIND_CUE] = 'c',
    [RP_KIND_PROP] = 'o',  [RP_KIND_SPIKE] = '^', [RP_KIND_SLIDE] = '_',      [RP_KIND_SPRING] = 'J',
    [RP_KIND_ENEMY] = 'E', [RP_KIND_COIN] = 'C'};

/* The commands, with the kinds spelt out. */
static struct {
    binding items[RP_COUNT(COMMANDS) + RP_KIND_UNKNOWN];
    size_t count;
} bindings;

static const binding *find_key(const binding *entries, size_t count, int key, int *argument)
{
    for (const binding *entry = entries; entry < entries + count; entry++) {
        for (size_t i = 0; i < MOST_KEYS; i++) {
            *argument = entry->keys[i].argument;
            if (entry->keys[i].key == key)
                return entry;
        }
    }
    return NULL;
}

static bool is_free(int key)
{
    int unused;
    return !memchr(KIND_KEYS, key, sizeof KIND_KEYS) &&
           !find_key(COMMANDS, RP_COUNT(COMMANDS), key, &unused) &&
           !find_key(bindings.items, bindings.count, key, &unused);
}

/* With no letter free, the kind is placed by name alone. */
static int key_for(rp_kind kind)
{
    int key = (unsigned char)KIND_KEYS[kind];
    for (const char *at = rp_kind_names[kind]; *at && !key; at++)
        key = is_free(*at)                           ? *at
              : is_free(toupper((unsigned char)*at)) ? toupper((unsigned char)*at)
                                                     : RP_NO_KEY;
    return key;
}

/* As many to a line as the help has room for. */
static void bind_kinds(void)
{
    binding *line = NULL;
    size_t count = 0;
    for (rp_kind kind = 0; kind < RP_KIND_UNKNOWN; kind++) {
        const char *name = rp_kind_names[kind];
        int key = key_for(kind);
        if (key == RP_NO_KEY)
            continue;
        if (!line || count == MOST_KEYS ||
            strlen(line->help) + 2 + strlen(name) >= HELP_WIDTH - HELP_KEY_WIDTH) {
            line = &bindings.items[bindings.count++];
            *line = (binding){.command = rp_place_kind, .effect = CHANGES};
            count = 0;
        }
        size_t length = strlen(line->help);
        snprintf(line->help + length, sizeof line->help - length, "%s%s", count ? ", " : "", name);
        memcpy(&line->label[2 * count], (char[]){(char)key, ' '}, 2);
        line->keys[count].key = key;
        line->keys[count++].argument = (int)kind;
    }
}

void rp_keys_bind(void)
{
    for (size_t i = 0; i < RP_COUNT(COMMANDS); i++) {
        if (COMMANDS[i].command == rp_place_kind)
            bind_kinds();
        else
            bindings.items[bindings.count++] = COMMANDS[i];
    }
}

/* Returns the first line that did not fit. */
static size_t draw_help_page(size_t line)
{
    int columns = COLS / HELP_WIDTH > 0 ? COLS / HELP_WIDTH : 1, rows = LINES > 1 ? LINES - 1 : 1;
    erase();
    for (int cell = 0; cell < columns * rows && line < bindings.count; cell++, line++) {
        const binding *entry = &bindings.items[line];
        int row = cell % rows, column = cell / rows * HELP_WIDTH;
        if (*entry->label)
            rp_screen_write(row, column, COLS, entry->label, 0, A_BOLD);
        rp_screen_write(row, column + (*entry->label ? HELP_KEY_WIDTH : 0), COLS, entry->help,
                        *entry->label ? 0 : RP_INK_BODY, *entry->label ? A_NORMAL : A_UNDERLINE);
    }
    rp_screen_write(LINES - 1, 0, COLS,
                    line < bindings.count ? "Space shows more; any other key goes back" : "Any key goes back",
                    0, A_REVERSE);
    refresh();
    return line;
}

static bool show_help(rp_editor *editor, int unused, rp_error *err)
{
    (void)editor, (void)unused, (void)err;
    for (size_t first = 0; first < bindings.count && !rp_screen_must_end();) {
        size_t next = draw_help_page(first);
        int key = rp_screen_key(HELP_WAIT_MS);
        if (key != RP_NO_KEY && key != RP_KEY(KEY_RESIZE))
            first = key == ' ' ? next : bindings.count;
    }
    return true;
}

static bool run(rp_editor *editor, const binding *entry, int argument, rp_error *err)
{
    if (entry->effect != LOOKS && editor->awaits_level && !rp_editor_finish_scan(editor, err))
        return false;
    if (editor->selected_to_nudge && entry->command != rp_nudge)
        rp_editor_deselect(editor);
    bool ok = entry->command(editor, argument, err);
    if (!editor->sound.player || !editor->sound.kit ||
        (!ok && err->out_of_memory && entry->effect != CHANGES))
        return false;
    if (entry->effect == CHANGES)
        return rp_editor_end_change(editor, ok, err);
    if (!ok)
        rp_editor_complain(editor, err);
    return true;
}

bool rp_keys_act(rp_editor *editor, int key, rp_error *err)
{
    if (key == RP_KEY(KEY_RESIZE))
        return true;
    editor->message[0] = '\0';
    if (key == RP_KEY(KEY_MOUSE))
        return editor->awaits_level || rp_mouse_act(editor, err);
    int argument;
    const binding *entry = find_key(bindings.items, bindings.count, key, &argument);
    if (entry)
        return run(editor, entry, argument, err);
    rp_editor_say(editor, "That key does nothing: ? lists them all");
    return true;
}
