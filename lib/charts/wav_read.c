/* wav_read.c - the markers, regions, loops and tempo that an editor keeps inside a WAV file. */
#include "base/memory.h"
#include "base/number.h"
#include "charts/intake.h"
#include "charts/lines.h"

#include <math.h>
#include <string.h>

enum {
    FILE_HEAD_BYTES = 12,
    CHUNK_HEAD_BYTES = 8,
    POINT_BYTES = 24,
    SAMPLER_HEAD_BYTES = 36,
    ACID_BYTES = 24
};

enum { LONGEST_NAME = 1024 };

typedef struct chunk {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} chunk;

/* What one chunk says of the marker with this id. What it does not say is NAN, or empty. */
typedef struct fact {
    double id, frame, length;
    chunk text;
    bool is_loop, is_note;
    size_t order;
} fact;

typedef struct sound {
    rp_intake *intake;
    double rate_hz;
    struct {
        fact *items;
        size_t count, capacity;
    } facts;
} sound;

/* Little-endian; 0 past the chunk's end. */
static uint32_t number_at(chunk c, size_t at, size_t size)
{
    uint32_t number = 0;
    for (size_t i = size; at + size <= c.size && i--;)
        number = number << 8 | c.bytes[at + i];
    return number;
}

static chunk rest_of(chunk c, size_t at)
{
    at = at < c.size ? at : c.size;
    return (chunk){c.name, c.bytes + at, c.size - at};
}

static bool is_named(chunk c, const char *name)
{
    return memcmp(c.name, name, 4) == 0;
}

/* Takes the next from the front of *list. Some writers leave out the byte that pads an odd size. */
static bool take_chunk(chunk *list, size_t long_size, chunk *next)
{
    if (list->size < CHUNK_HEAD_BYTES)
        return false;
    size_t size = number_at(*list, 4, 4), room = list->size - CHUNK_HEAD_BYTES;
    size = size == UINT32_MAX && long_size ? long_size : size;
    *next = (chunk){(const char *)list->bytes, list->bytes + CHUNK_HEAD_BYTES, size < room ? size : room};
    *list = rest_of(*list, CHUNK_HEAD_BYTES + next->size);
    *list = rest_of(*list, size % 2 && number_at(*list, 0, 1) == 0);
    return true;
}

static bool add_fact(sound *s, fact f, rp_error *err)
{
    f.order = s->facts.count;
    return (s->facts.count < RP_MAX_EVENTS ||
            rp_fail(err, "has over %d markers, the limit", RP_MAX_EVENTS)) &&
           RP_APPEND(&s->facts, f, err);
}

static bool read_points(sound *s, chunk c, bool are_loops, rp_error *err)
{
    size_t count = number_at(c, are_loops ? 28 : 0, 4);
    c = rest_of(c, are_loops ? SAMPLER_HEAD_BYTES : 4);
    if (count > c.size / POINT_BYTES)
        return rp_fail(err, "its list of %s is cut short", are_loops ? "loops" : "markers");
    for (; count--; c = rest_of(c, POINT_BYTES)) {
        fact f = {.id = number_at(c, 0, 4), .length = NAN, .is_loop = are_loops};
        /* A marker has two positions, and a writer may fill only one. A loop includes its last frame. */
        f.frame = number_at(c, are_loops ? 8 : number_at(c, 20, 4) ? 20 : 4, 4);
        f.length = are_loops ? number_at(c, 12, 4) + 1.0 - f.frame : NAN;
        if (!add_fact(s, f, err))
            return false;
    }
    return true;
}

static bool read_texts(sound *s, chunk list, rp_error *err)
{
    for (chunk c; take_chunk(&list, 0, &c);) {
        bool is_region = is_named(c, "ltxt");
        fact f = {number_at(c, 0, 4), NAN, is_region ? (double)number_at(c, 4, 4) : NAN,
                  rest_of(c, is_region ? 20 : 4), .is_note = !is_named(c, "labl")};
        if ((is_region || is_named(c, "labl") || is_named(c, "note")) && !add_fact(s, f, err))
            return false;
    }
    return true;
}

static bool read_tempo(sound *s, chunk c, rp_error *err)
{
    enum { ONE_SHOT = 1 };
    uint32_t bits = number_at(c, 20, 4), note = number_at(c, 16, 2), count = number_at(c, 18, 2);
    float bpm;
    memcpy(&bpm, &bits, sizeof bpm);
    if ((number_at(c, 0, 4) & ONE_SHOT) || !(bpm > 0))
        return true;
    return rp_tempo_set_constant(&s->intake->found.tempo, rp_round(bpm, 4), 0,
                                 note && count ? 4.0 * count / note : RP_DEFAULT_METER, err);
}

static bool read_chunks(sound *s, chunk file, rp_error *err)
{
    size_t long_size = 0;
    bool ok = true;
    for (chunk c; ok && take_chunk(&file, long_size, &c);) {
        if (is_named(c, "ds64"))
            long_size = number_at(c, 8, 4);
        else if (is_named(c, "fmt "))
            s->rate_hz = number_at(c, 4, 4);
        else if (is_named(c, "cue ") || is_named(c, "smpl"))
            ok = read_points(s, c, is_named(c, "smpl"), err);
        else if (is_named(c, "acid") && c.size >= ACID_BYTES)
            ok = read_tempo(s, c, err);
        else if ((is_named(c, "LIST") || is_named(c, "list")) && c.size >= 4 &&
                 memcmp(c.bytes, "adtl", 4) == 0)
            ok = read_texts(s, rest_of(c, 4), err);
    }
    return ok && (s->rate_hz > 0 || rp_fail(err, "is a WAV file whose header is cut short or damaged"));
}

static int compare_facts(const void *a, const void *b)
{
    const fact *p = a, *q = b;
    return p->id != q->id ? rp_compare(p->id, q->id) : rp_compare((double)p->order, (double)q->order);
}

/* Gives each place the label and length of its id. A marker at the start of a loop only names that. */
static void join_facts(fact *facts, size_t count)
{
    fact shared = {.frame = NAN, .length = NAN}, *loop = NULL;
    for (fact *f = facts; f < facts + count; f++) {
        if (f->text.size && *f->text.bytes && (!f->is_note || !shared.text.size))
            shared.text = f->text;
        shared.length = isnan(f->frame) ? fmax(shared.length, f->length) : shared.length;
        loop = f->is_loop ? f : loop;
    }
    bool names_loop = false, has_marker = false;
    for (fact *f = facts; f < facts + count; f++) {
        bool is_marker = !f->is_loop && !isnan(f->frame), starts_loop = loop && f->frame == loop->frame;
        names_loop |= is_marker && starts_loop;
        has_marker |= is_marker;
        f->frame = is_marker && starts_loop ? NAN : f->frame;
    }
    for (fact *f = facts; f < facts + count; f++) {
        f->text = !f->is_loop || names_loop || !has_marker ? shared.text : (chunk){0};
        f->length = f->is_loop ? f->length : shared.length;
    }
}

/* The names are decoded together, since each is too short to tell its encoding by. */
static bool add_markers(sound *s, rp_error *err)
{
    fact *facts = s->facts.items;
    rp_sort(facts, s->facts.count, sizeof *facts, compare_facts);
    for (size_t first = 0, end = 0; first < s->facts.count; first = end) {
        while (end < s->facts.count && facts[end].id == facts[first].id)
            end++;
        join_facts(facts + first, end - first);
    }
    rp_text names = {0};
    for (size_t i = 0; i < s->facts.count; i++) {
        chunk text = isnan(facts[i].frame) ? (chunk){0} : facts[i].text;
        for (size_t at = 0; at < text.size && at < LONGEST_NAME && text.bytes[at]; at++)
            rp_text_add_char(&names, (char)(text.bytes[at] < ' ' ? ' ' : text.bytes[at]));
        rp_text_add_char(&names, '\n');
    }
    bool ok = rp_text_ok(&names, err) && rp_text_decode(&names, &s->intake->encoding, err);
    rp_lines lines = {.rest = names.bytes};
    for (size_t i = 0; ok && i < s->facts.count; i++) {
        const char *name = rp_lines_next(&lines);
        rp_caption caption = rp_caption_parse(name && *name ? name : facts[i].is_loop ? "Loop" : "");
        ok = isnan(facts[i].frame) ||
             rp_intake_add(s->intake, caption, RP_ANCHOR_TIME, facts[i].frame / s->rate_hz,
                           (facts[i].frame + fmax(facts[i].length, 0)) / s->rate_hz, err);
    }
    rp_text_clear(&names);
    return ok;
}

bool rp_wav_read(rp_intake *intake, rp_text *content, rp_error *err)
{
    sound s = {.intake = intake};
    chunk file = {"RIFF", (const unsigned char *)rp_text_string(content), content->length};
    bool ok = read_chunks(&s, rest_of(file, FILE_HEAD_BYTES), err) && add_markers(&s, err);
    free(s.facts.items);
    if (ok && !intake->found.events.count && !intake->found.tempo.count)
        return rp_fail(err,
                       "is audio with no markers, loops or tempo in it: rp-beats makes a level from audio");
    return ok && rp_intake_name_audio(intake, rp_intake_file_name(intake), err);
}
