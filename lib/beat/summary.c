#include "beat/summary.h"

#include "base/number.h"

#include <math.h>

#define MOST_LISTED 8
#define UNCLEAR_CONFIDENCE 0.5

void rp_summary_add_beats(rp_text *text, const rp_tempo_map *map, rp_sound_span sound)
{
    /* A beat on the very first sample may have been timed a hair before it. */
    double from_s = fmax(sound.from_s - RP_BEAT_LEAD_S, -0.005);
    long last = (long)floor(rp_tempo_beat(map, sound.to_s));
    for (long beat = (long)ceil(rp_tempo_beat(map, from_s)); sound.from_s < sound.to_s && beat <= last;
         beat++) {
        double position = (double)beat - rp_tempo_bar_at(map, (double)beat).start_beat + 1;
        rp_text_printf(text, "%.6f\t%ld\n", fmax(rp_tempo_time_s(map, (double)beat), 0), lround(position));
    }
}

static void add_tempo(rp_text *text, const rp_tempo_map *map)
{
    double slowest = INFINITY, fastest = 0;
    for (size_t i = 0; i < map->count; i++) {
        slowest = fmin(slowest, map->items[i].bpm);
        fastest = fmax(fastest, map->items[i].bpm);
    }
    if (slowest == fastest)
        rp_text_printf(text, "tempo       %s BPM, constant\n", rp_decimal(fastest, 3).text);
    else
        rp_text_printf(text, "tempo       %.1f to %.1f BPM, in %zu segments\n", slowest, fastest, map->count);
    for (size_t i = 0; slowest != fastest && map->count <= MOST_LISTED && i < map->count; i++) {
        rp_text_printf(text, "  %8s  %s BPM\n", rp_clock(fmax(map->items[i].time_s, 0), 1).text,
                       rp_decimal(map->items[i].bpm, 3).text);
    }
}

static void add_bars(rp_text *text, const rp_tempo_map *map)
{
    rp_text_printf(text, "first bar   %s s\n", rp_decimal(rp_tempo_time_s(map, 0), 3).text);
    rp_text_printf(text, "meter       %s beats a bar", rp_decimal(map->items[0].meter, 3).text);
    size_t listed = 0;
    for (size_t i = 1; i < map->count; i++) {
        const rp_tempo_segment *segment = &map->items[i];
        if (segment->meter > 0 && listed++ < MOST_LISTED)
            rp_text_printf(text, "; %s anew from %s", rp_decimal(segment->meter, 3).text,
                           rp_clock(segment->time_s, 1).text);
    }
    rp_text_add(text, listed > MOST_LISTED ? "...\n" : "\n");
}

static void add_confidence(rp_text *text, const rp_analysis *analysis)
{
    rp_text_printf(text, "confidence  %.2f", analysis->confidence);
    for (size_t i = 1; i < analysis->candidates.count; i++)
        rp_text_printf(text, "%s%s%s", i == 1 ? "; next best " : " or ",
                       rp_decimal(analysis->candidates.items[i].bpm, 2).text,
                       i + 1 == analysis->candidates.count ? " BPM" : "");
    size_t listed = 0;
    for (size_t i = 0; i < analysis->passages.count; i++) {
        const rp_passage *passage = &analysis->passages.items[i];
        if (passage->confidence < UNCLEAR_CONFIDENCE && listed++ < MOST_LISTED) {
            rp_text_printf(text, "%s%s to %s", listed == 1 ? "\nunclear     " : ", ",
                           rp_clock(passage->start_s, 0).text, rp_clock(passage->end_s, 0).text);
        }
    }
    rp_text_add(text, listed > MOST_LISTED ? "...\n" : "\n");
}

static void add_sounds(rp_text *text, const rp_analysis *analysis)
{
    size_t in_band[RP_BAND_HIGH + 1] = {0};
    for (size_t i = 0; i < analysis->onsets.count; i++)
        in_band[analysis->onsets.items[i].band]++;
    rp_text_printf(text, "onsets      %zu: %zu low, %zu middle, %zu high\n", analysis->onsets.count,
                   in_band[RP_BAND_LOW], in_band[RP_BAND_MIDDLE], in_band[RP_BAND_HIGH]);
    rp_text_printf(text, "sections    %zu\n", analysis->sections.count);
    for (size_t i = 0; i < analysis->sections.count; i++) {
        const rp_section *section = &analysis->sections.items[i];
        rp_text_printf(text, "  %8s  %-3s energy %.2f  ", rp_clock(section->start_s, 1).text, section->label,
                       section->energy);
        rp_text_repeat(text, "#", (size_t)lround(20 * section->energy));
        rp_text_add_char(text, '\n');
    }
}

void rp_summary_add_text(rp_text *text, const rp_level *level)
{
    rp_text_printf(text, "length      %s\n", rp_clock(level->audio.duration_s, 1).text);
    if (level->tempo.count > 0) {
        add_tempo(text, &level->tempo);
        add_bars(text, &level->tempo);
        add_confidence(text, &level->analysis);
    } else {
        rp_text_add(text, "tempo       none\n");
    }
    add_sounds(text, &level->analysis);
}
