/* formats.h - the table of the formats of rhythm games and editors. The names that --format takes, the
 * enumerators and the declarations of the readers and writers all follow from a row. */
#ifndef RP_CHARTS_FORMATS_H
#define RP_CHARTS_FORMATS_H

/* BOTH is a format that is read and written, and OUT one that is only written. A row of BOTH ends with
 * members of `import_row` in import.c. */
/* clang-format off */
#define RP_CHART_FORMATS(BOTH, OUT) \
    BOTH(OSU,      "osu",      rp_osu_write,      rp_osu_read,      .opening = "osu file format", .echo = rp_osu_write) \
    BOTH(SM,       "sm",       rp_sm_write,       rp_sm_read,       .recognize = rp_sm_recognize, .echo = rp_ssc_write) \
    OUT(SSC,       "ssc",      rp_ssc_write) \
    BOTH(MIDI,     "midi",     rp_midi_write,     rp_midi_read,     .magic = {"MThd", "RIFF....RMID"}, \
         .echo = rp_midi_write) \
    BOTH(AUDACITY, "audacity", rp_audacity_write, rp_audacity_read, .recognize = rp_audacity_recognize, \
         .echo = rp_audacity_write) \
    BOTH(CSV,      "csv",      rp_csv_write,      rp_csv_read,      .echo = NULL) \
    BOTH(TILED,    "tiled",    rp_tiled_write,    rp_tiled_read,    .opening = "{")

/* All that are read. Those that are only read are tried first. */
#define RP_IMPORT_FORMATS(IN) \
    IN(PACK,   "zip",    NULL, rp_pack_read_charts, .magic = {"PK\3\4", "PK\5\6"}) \
    IN(WAV,    "wav",    NULL, rp_wav_read,    .magic = {"RIFF....WAVE", "RF64....WAVE"}) \
    IN(HERO,   "chart",  NULL, rp_hero_read,   .opening = "[", .recognize = rp_hero_recognize) \
    IN(FNF,    "fnf",    NULL, rp_fnf_read,    .opening = "{", .recognize = rp_fnf_recognize) \
    IN(TJA,    "tja",    NULL, rp_tja_read,    .recognize = rp_tja_recognize) \
    IN(REAPER, "reaper", NULL, rp_reaper_read, .recognize = rp_reaper_recognize) \
    IN(BEATS,  "beats",  NULL, rp_beats_read,  .recognize = rp_beats_recognize) \
    RP_CHART_FORMATS(IN, RP_FORMAT_SKIPPED)
/* clang-format on */

#define RP_FORMAT_NAME(format, name, ...) name,
#define RP_FORMAT_SKIPPED(...)

#endif
