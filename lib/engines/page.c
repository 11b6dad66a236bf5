/* page.c - a level as one web page. The page's own code is in page/. */
#include "audio/encode.h"
#include "base/escape.h"
#include "base/memory.h"
#include "base/path.h"
#include "document/replay.h"
#include "engines/export.h"
#include "engines/page_files.h"
#include "engines/show.h"
#include "fight/fight.h"
#include "level/mark.h"
#include "level/paths.h"
#include "mix/takes.h"
#include "solve/proof.h"

#include <nettle/base64.h>
#include <string.h>
#include <zlib.h>

#define COUNT_IN_CLICKS_S 4
#define SILENCE_FRAMES 2048 /* around each sound of the bank, for what the encoder smears */
#define MOST_SONG_S 1800    /* a browser holds it decoded, at 23 MB a minute */
enum { BANK_RATE_HZ = 32000, BASE64_BLOCK = 3 * 1024 };

typedef struct page {
    rp_export *export;
    const rp_level *level;
    rp_text course_file;
    rp_course course; /* as the page will load it */
    rp_show show;
    rp_text settings; /* the JSON that core.js calls Settings */
    rp_kit *kit;
    struct {
        const rp_clip **items;
        size_t count, capacity;
    } clips;      /* that the level uses */
    rp_text bank; /* all of them in one Vorbis file */
    rp_portable_song song;
    rp_error *err;
} page;

/* The file has a piece for each event but the locks, in the order of the whole course. */
static bool load_course(page *p)
{
    /* A page is published, so it does not tell where its song was kept. */
    rp_level unplaced = *p->level;
    unplaced.audio.path = NULL;
    rp_export inner = {.level = &unplaced};
    rp_course whole = {0};
    bool ok = rp_course_write(&inner, p->err) && rp_text_ok(&inner.bytes, p->err) &&
              rp_fight_course(&whole, p->level, true, p->err);
    p->course_file = inner.bytes;
    rp_remarks_clear(&inner.remarks);
    const char *fault = ok ? rp_course_load(&p->course, p->course_file.bytes, p->course_file.length) : NULL;
    ok = ok && (!fault || rp_fail(p->err, "%s", fault));
    p->course.level = p->level;
    for (size_t i = 0, next = 0; ok && i < whole.pieces.count; i++)
        if (!rp_event_is_lock(whole.pieces.items[i].event))
            p->course.pieces.items[next++].event = whole.pieces.items[i].event;
    rp_course_clear(&whole);
    return ok;
}

static bool load_song(page *p)
{
    static const char *const PLAYABLE[] = {"Vorbis", "Opus", "MP3", NULL};
    if (!p->level->audio.path) {
        rp_remarks_add(&p->export->remarks, "the level has no song, so the page plays a metronome");
        return true;
    }
    if (p->level->audio.duration_s > MOST_SONG_S)
        return rp_fail(p->err, "the song is longer than a page's limit of %d minutes", MOST_SONG_S / 60);
    char *path = rp_level_find_audio(p->level, p->err);
    bool ok = path &&
              (rp_path_is_file(path) ||
               rp_fail(p->err, "%s is missing, and a page holds its song: give --audio FILE", path)) &&
              rp_song_portable(&p->song, path, PLAYABLE, p->err);
    if (ok && p->song.is_converted)
        rp_remarks_add(&p->export->remarks, "converted the song to Ogg Vorbis for browsers");
    free(path);
    return ok;
}

static bool add_replays(page *p)
{
    rp_proof proof;
    if (!rp_prove(&proof, &p->course, p->course.start_s, p->err))
        return false;
    if (!proof.beatable)
        rp_remarks_add(&p->export->remarks, "the level is unbeatable at %s %s; rp-validate says why",
                       p->course.pieces.items[proof.clash.piece].type,
                       p->course.pieces.items[proof.clash.piece].id);
    rp_replay_name(&proof.solution, &p->course);
    rp_text_printf(&p->settings, "\"beatable\": %s, \"proof\": ", proof.beatable ? "true" : "false");
    rp_replay_write(&p->settings, &proof.solution);
    rp_proof_clear(&proof);
    return true;
}

/* As [clip, time, sustain], or null. */
static bool add_strike(page *p, rp_strike strike, bool is_first)
{
    rp_text_add(&p->settings, is_first ? "" : ",");
    if (!strike.clip) {
        rp_text_add(&p->settings, "null");
        return true;
    }
    size_t index = 0;
    while (index < p->clips.count && p->clips.items[index] != strike.clip)
        index++;
    rp_text_printf(&p->settings, "[%zu,", index);
    rp_text_add_decimal(&p->settings, strike.time_s, RP_TIME_DECIMALS);
    rp_text_add_char(&p->settings, ',');
    rp_text_add_decimal(&p->settings, strike.sustain_s, RP_TIME_DECIMALS);
    rp_text_add_char(&p->settings, ']');
    return index < p->clips.count || RP_APPEND(&p->clips, strike.clip, p->err);
}

/* Pieces' heads and tails, and news, are in the order that page/main.c numbers them. */
static bool add_strikes(page *p)
{
    const rp_course *course = &p->course;
    bool ok = true;
    rp_text_add(&p->settings, ", \"pieceSounds\": [");
    for (size_t i = 0; ok && i < course->pieces.count; i++)
        ok = add_strike(p, rp_score_head(p->kit, course, &course->pieces.items[i]), i == 0) &&
             add_strike(p, rp_score_tail(p->kit, course, &course->pieces.items[i]), false);
    rp_text_add(&p->settings, "], \"newsSounds\": [");
    for (int i = 0; ok && i < (RP_NEWS_ANNOUNCED + 1) * RP_RESULT_COUNT * 2; i++) {
        rp_news news = {.kind = i / 2 / RP_RESULT_COUNT,
                        .piece = i % 2 ? 0 : RP_NO_PIECE,
                        .outcome.result = i / 2 % RP_RESULT_COUNT};
        ok = add_strike(p, (rp_strike){.clip = rp_news_sound(p->kit, &news)}, i == 0);
    }
    rp_score clicks = {0};
    ok = ok && (p->level->audio.path ||
                rp_score_add_metronome(&clicks, p->kit, &course->tempo, course->start_s - COUNT_IN_CLICKS_S,
                                       fmin(course->end_s, MOST_SONG_S), p->err));
    rp_text_add(&p->settings, "], \"metronome\": [");
    for (size_t i = 0; ok && i < clicks.count; i++)
        ok = add_strike(p, clicks.items[i], i == 0);
    rp_score_clear(&clicks);
    rp_text_add(&p->settings, "], \"click\": ");
    return ok && add_strike(p, (rp_strike){.clip = rp_kit_sound(p->kit, RP_SOUND_BAR)}, true);
}

static bool add_bank(page *p)
{
    rp_clip bank = {.frames = SILENCE_FRAMES, .rate_hz = BANK_RATE_HZ, .channels = RP_MIX_CHANNELS};
    for (size_t i = 0; i < p->clips.count; i++)
        bank.frames += p->clips.items[i]->frames + SILENCE_FRAMES;
    if (!(bank.samples = rp_alloc(bank.frames, RP_MIX_CHANNELS * sizeof(float), p->err)))
        return false;
    rp_text_printf(&p->settings, ", \"bankRateHz\": %d, \"clips\": [", BANK_RATE_HZ);
    for (size_t i = 0, at = SILENCE_FRAMES; i < p->clips.count; i++) {
        const rp_clip *clip = p->clips.items[i];
        memcpy(bank.samples + at * RP_MIX_CHANNELS, clip->samples,
               clip->frames * RP_MIX_CHANNELS * sizeof(float));
        rp_text_printf(&p->settings, "%s[%zu,%zu]", i > 0 ? "," : "", at, clip->frames);
        at += clip->frames + SILENCE_FRAMES;
    }
    rp_text_add_char(&p->settings, ']');
    bool ok = rp_vorbis_encode(&p->bank, &bank, p->err);
    rp_clip_clear(&bank);
    return ok;
}

static bool make_settings(page *p)
{
    rp_text_printf(&p->settings, "{\"songRateHz\": %d, ", p->song.rate_hz);
    bool ok = (p->kit = rp_kit_new(BANK_RATE_HZ, p->err)) && rp_kit_learn(p->kit, p->level, p->err) &&
              add_replays(p) && add_strikes(p) && add_bank(p);
    rp_text_add_char(&p->settings, '}');
    return ok && rp_text_ok(&p->settings, p->err);
}

static void add_base64(rp_text *out, const void *bytes, size_t size)
{
    char block[BASE64_ENCODE_RAW_LENGTH(BASE64_BLOCK)];
    for (size_t at = 0; at < size; at += BASE64_BLOCK) {
        size_t length = size - at < BASE64_BLOCK ? size - at : BASE64_BLOCK;
        base64_encode_raw(block, length, (const uint8_t *)bytes + at);
        rp_text_add_bytes(out, block, BASE64_ENCODE_RAW_LENGTH(length));
    }
}

static bool add_deflated(page *p, const void *bytes, size_t size)
{
    uLongf length = compressBound(size);
    Bytef *packed = rp_alloc(length, 1, p->err);
    bool ok = packed && (compress(packed, &length, bytes, size) == Z_OK || rp_fail_memory(p->err));
    if (ok)
        add_base64(&p->export->bytes, packed, length);
    free(packed);
    return ok;
}

static bool add_show(page *p)
{
    size_t size = rp_show_write(&p->show, NULL);
    unsigned char *bytes = rp_alloc(size, 1, p->err);
    bool ok = bytes && add_deflated(p, bytes, rp_show_write(&p->show, bytes));
    free(bytes);
    return ok;
}

static bool fill_slot(page *p, const char *slot)
{
    rp_text *out = &p->export->bytes;
#define IS(name) (strncmp(slot, name "}}", sizeof(name) + 1) == 0)
    if (IS("title"))
        rp_escape_xml(out, p->show.title.items);
    else if (IS("license") || IS("style") || IS("script"))
        rp_text_add(out, IS("license") ? rp_page_license : IS("style") ? rp_page_style : rp_page_script);
    else if (IS("bank"))
        add_base64(out, p->bank.bytes, p->bank.length);
    else if (IS("song"))
        add_base64(out, p->song.bytes.bytes, p->song.bytes.length);
    else
        return IS("wasm")     ? add_deflated(p, rp_page_wasm, rp_page_wasm_size)
               : IS("course") ? add_deflated(p, p->course_file.bytes, p->course_file.length)
               : IS("show")   ? add_show(p)
                              : add_deflated(p, p->settings.bytes, p->settings.length);
    return true;
}

static bool fill_template(page *p)
{
    const char *rest = rp_page_template;
    for (const char *slot; (slot = strstr(rest, "{{")); rest = strstr(slot, "}}") + 2) {
        rp_text_add_bytes(&p->export->bytes, rest, (size_t)(slot - rest));
        if (!fill_slot(p, slot + 2))
            return false;
    }
    rp_text_add(&p->export->bytes, rest);
    return true;
}

bool rp_page_write(rp_export *export, rp_error *err)
{
    if (rp_page_wasm_size == 0)
        return rp_fail(err, "this rptools was built with no WebAssembly compiler, so it cannot write a page: "
                            "run make deps, and build it again");
    page p = {.export = export, .level = export->level, .err = err};
    bool lacks_debris = false;
    bool ok = load_course(&p) && rp_show_build(&p.show, &p.course, &lacks_debris, err) && load_song(&p) &&
              make_settings(&p) && fill_template(&p);
    if (lacks_debris)
        rp_remarks_add(&export->remarks, RP_LACKS_DEBRIS);
    rp_text_clear(&p.song.bytes);
    rp_text_clear(&p.bank);
    free(p.clips.items);
    rp_kit_free(p.kit);
    rp_text_clear(&p.settings);
    rp_show_clear(&p.show);
    rp_course_clear(&p.course);
    rp_text_clear(&p.course_file);
    return ok;
}
