/* tiled_write.c - a Tiled map in JSON. A game unit is a pixel. The waveform, the beat grid and the ground are
 * shapes in locked layers, so the map is one file and is sharp at any zoom. */
#include "base/escape.h"
#include "base/number.h"
#include "charts/tiled.h"
#include "charts/writer.h"
#include "document/document.h"
#include "draw/palette.h"
#include "draw/symbols.h"
#include "level/stage.h"

#include <math.h>

/* In pixels. */
enum { TILE = 40, MARKER_WIDTH = 24, MARKER_HEIGHT = 80, SKY = 240, WAVE_HEIGHT = 320, MOST_TILES = 1 << 20 };
enum { POINTS_A_POLYGON = 256 };

typedef struct map {
    const rp_level *level;
    const rp_peaks *peaks;
    rp_stage stage;
    rp_text *text;
    double zero_y, wave_y; /* of the height 0, and of the waveform's axis */
    size_t layers, objects, objects_before_layer;
} map;

double rp_tiled_width(const rp_event *event)
{
    return event->has_end ? event->end.x - event->at.x : MARKER_WIDTH;
}

static void open_layer(map *m, const char *name, uint32_t rgb, bool is_guide)
{
    rp_text_printf(
        m->text,
        "%s\n{\"type\": \"objectgroup\", \"id\": %zu, \"name\": \"%s\", \"color\": \"#%06x\", \"draworder\": "
        "\"index\", \"opacity\": 1, \"visible\": true, \"x\": 0, \"y\": 0, ",
        m->layers ? "]}," : "", m->layers + 1, name, (unsigned)rgb);
    if (is_guide)
        rp_text_add(m->text, "\"locked\": true, \"properties\": [{\"name\": \"" RP_TILED_GUIDE_PROPERTY
                             "\", \"type\": \"bool\", \"value\": true}], ");
    rp_text_add(m->text, "\"objects\": [");
    m->layers++;
    m->objects_before_layer = m->objects;
}

/* The caller may add members, and closes it. */
static void open_object(map *m, const char *name, const char *type, double x, double y, double width,
                        double height)
{
    rp_text_printf(m->text, "%s\n  {\"id\": %zu, \"name\": ", m->objects > m->objects_before_layer ? "," : "",
                   m->objects + 1);
    rp_escape_json(m->text, name);
    rp_text_add(m->text, ", \"type\": ");
    rp_escape_json(m->text, type);
    rp_text_printf(
        m->text, ", \"x\": %s, \"y\": %s, \"width\": %s, \"height\": %s, \"rotation\": 0, \"visible\": true",
        rp_decimal(x, RP_X_DECIMALS).text, rp_decimal(y, 1).text, rp_decimal(width, RP_X_DECIMALS).text,
        rp_decimal(height, 1).text);
    m->objects++;
}

static void write_corner(map *m, const char *before, double x, double y)
{
    rp_text_printf(m->text, "%s{\"x\":%s,\"y\":%s}", before, rp_decimal(x, 1).text, rp_decimal(y, 0).text);
}

static double peak_x(const map *m, size_t index)
{
    double frame = (double)m->peaks->first_frame + ((double)index + 0.5) * (double)m->peaks->bucket_frames;
    return rp_runner_x(&m->level->runner, frame / m->peaks->info.rate_hz);
}

static void write_waveform(map *m)
{
    open_layer(m, "waveform", RP_RGB_BODY, true);
    const rp_peaks *peaks = m->peaks;
    double scale = peaks ? -WAVE_HEIGHT / 2.0 / 32768 / fmax(peaks->loudness.peak, RP_PEAKS_SILENCE) : 0;
    for (size_t first = 0; peaks && first + 1 < peaks->count; first += POINTS_A_POLYGON) {
        size_t last = first + POINTS_A_POLYGON < peaks->count ? first + POINTS_A_POLYGON : peaks->count - 1;
        double left = peak_x(m, first);
        open_object(m, "", "", left, m->wave_y, 0, 0);
        for (size_t i = first; i <= last; i++)
            write_corner(m, i == first ? ", \"polygon\": [" : ",", peak_x(m, i) - left,
                         peaks->points[i].max * scale);
        for (size_t i = last + 1; i-- > first;)
            write_corner(m, ",", peak_x(m, i) - left, peaks->points[i].min * scale);
        rp_text_add(m->text, "]}");
    }
}

/* The bar lines, named by their numbers, or the beats between them. */
static void write_grid(map *m, bool wants_bars)
{
    const rp_tempo_map *tempo = &m->level->tempo;
    open_layer(m, wants_bars ? "bars" : "beats", wants_bars ? RP_RGB_GRID : RP_RGB_RULE, true);
    double last = rp_tempo_beat(tempo, m->stage.course.end_s);
    double beat = rp_tempo_bar_at(tempo, rp_tempo_beat(tempo, m->stage.course.start_s)).start_beat;
    while (beat <= last) {
        rp_bar bar = rp_tempo_bar_at(tempo, beat);
        rp_point at = rp_level_point(m->level, RP_ANCHOR_BEAT, beat);
        bool starts_bar = beat - bar.start_beat < 1e-3;
        if (starts_bar == wants_bars && at.time_s >= m->stage.course.start_s) {
            open_object(m, wants_bars ? rp_decimal((double)bar.number, 0).text : "", "", at.x, TILE, 0, 0);
            write_corner(m, ", \"polyline\": [", 0, 0);
            write_corner(m, ",", 0, m->wave_y + WAVE_HEIGHT / 2.0 - TILE);
            rp_text_add(m->text, "]}");
        }
        beat = fmax(fmin(beat + 1, bar.end_beat), beat + 1e-3);
    }
}

static void write_ground(map *m)
{
    open_layer(m, "ground", RP_RGB_LABEL, true);
    for (size_t i = 0; i < m->stage.ground.count; i++) {
        rp_rect slab = m->stage.ground.items[i];
        open_object(m, "", "", slab.left, m->zero_y - slab.top, slab.right - slab.left,
                    slab.top - slab.bottom);
        rp_text_add(m->text, "}");
    }
}

static void write_property(map *m, const char *before, const char *name, const char *value)
{
    rp_text_printf(m->text, "%s{\"name\": \"%s\", \"type\": \"string\", \"value\": ", before, name);
    rp_escape_json(m->text, value);
    rp_text_add(m->text, "}");
}

/* A layer for each colour, and one for each type that has none. */
static void write_events(map *m, const rp_symbol *symbol)
{
    open_layer(m, symbol->name, symbol->rgb, false);
    for (size_t i = 0; i < m->stage.body_count; i++) {
        const rp_piece *piece = m->stage.bodies[i].piece;
        const rp_event *event = piece->event;
        rp_caption caption = rp_caption_of(m->level, event);
        if (rp_symbol_of_event(m->level, event) != symbol)
            continue;
        open_object(m, event->id, event->type, event->at.x, m->zero_y - piece->z - MARKER_HEIGHT,
                    rp_tiled_width(event), MARKER_HEIGHT);
        write_property(m, ", \"properties\": [", "id", event->id);
        if (caption.color >= 0)
            write_property(m, ", ", "color", rp_color_names[caption.color]);
        if (*caption.label)
            write_property(m, ", ", "label", caption.label);
        rp_text_add(m->text, "]}");
    }
}

static void write_layers(map *m)
{
    rp_text_add(m->text, "\"layers\": [");
    write_waveform(m);
    if (m->level->tempo.count) {
        write_grid(m, false);
        write_grid(m, true);
    }
    write_ground(m);
    for (size_t i = RP_SYMBOL_COUNT; i-- > 0;)
        write_events(m, &rp_symbols[i]);
    rp_text_add(m->text, "]}],\n");
}

static bool check_level(const map *m, rp_error *err)
{
    const rp_tempo_map *tempo = &m->level->tempo;
    if (m->stage.repeated_id)
        return rp_fail(
            err, "two events have the id \"%.60s\", so their moves could not come back: see rp-validate",
            m->stage.repeated_id);
    if (!tempo->count)
        return true;
    double first = rp_tempo_beat(tempo, m->stage.course.start_s),
           last = rp_tempo_beat(tempo, m->stage.course.end_s);
    long bars = rp_tempo_bar_at(tempo, last).number - rp_tempo_bar_at(tempo, first).number;
    return rp_export_check_beats(fmax(last - first, (double)bars), err);
}

static bool write_map(map *m, rp_error *err)
{
    const rp_course *course = &m->stage.course;
    m->zero_y = ceil((course->highest_z + SKY) / TILE) * TILE;
    m->wave_y = m->zero_y - course->lowest_z + (SKY + WAVE_HEIGHT) / 2.0 + TILE;
    double columns = rp_clamp(ceil(rp_runner_x(&m->level->runner, course->end_s) / TILE), 1, MOST_TILES);
    rp_text_printf(
        m->text,
        "{\"type\": \"map\", \"version\": \"1.8\", \"orientation\": \"orthogonal\", \"renderorder\": "
        "\"right-down\", "
        "\"infinite\": false,\n\"width\": %.0f, \"height\": %.0f, \"tilewidth\": %d, \"tileheight\": %d, "
        "\"backgroundcolor\": \"#%06x\", \"tilesets\": [],\n",
        columns, ceil((m->wave_y + WAVE_HEIGHT / 2.0) / TILE), TILE, TILE, (unsigned)RP_RGB_PAGE);
    write_layers(m);
    rp_text_printf(m->text, "\"nextlayerid\": %zu, \"nextobjectid\": %zu,\n", m->layers + 1, m->objects + 1);
    rp_text document = {0};
    rp_level_write(&document, m->level);
    write_property(m, "\"properties\": [", RP_TILED_LEVEL_PROPERTY, rp_text_string(&document));
    rp_text_add(m->text, "]}\n");
    bool ok = rp_text_ok(&document, err);
    rp_text_clear(&document);
    return ok;
}

bool rp_tiled_write(rp_export *export, rp_error *err)
{
    map m = {.level = export->level, .peaks = export->peaks, .text = &export->bytes};
    bool ok = rp_stage_build(&m.stage, m.level, err) && check_level(&m, err) && write_map(&m, err);
    rp_stage_clear(&m.stage);
    return ok;
}
