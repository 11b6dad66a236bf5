/* foreign.c - names the files that people bring, and that we do not read. */
#include "charts/intake.h"
#include "charts/lines.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#define AUDIO "audio, expected a chart: rp-beats makes a level from audio"
#define ARCHIVE "an archive other than zip: unpack it first"
#define UNREAD ", which is not read; rp-import(1) lists the formats that are"

enum { LINES_SEEN = 200 };

bool rp_bytes_open_with(const rp_text *bytes, const char *magic)
{
    size_t at = 0;
    while (magic[at] && at < bytes->length && (magic[at] == '.' || magic[at] == bytes->bytes[at]))
        at++;
    return !magic[at];
}

bool rp_refuse_foreign_bytes(const rp_text *bytes, rp_error *err)
{
    static const char *const kinds[][2] = {
        {"OggS", AUDIO},
        {"RIFF", AUDIO},
        {"fLaC", AUDIO},
        {"ID3", AUDIO},
        {"\xFF\xFB", AUDIO},
        {"FORM....AIF", AUDIO},
        {"....ftyp", AUDIO},
        {"\x1A\x45\xDF\xA3", AUDIO},
        {"Rar!", ARCHIVE},
        {"7z\xBC\xAF", ARCHIVE},
        {"\x1F\x8B", "compressed with gzip, as an Ableton Live set is: unpack it, or export MIDI"},
        {"\xD0\xCF\x11\xE0", "a spreadsheet's own file: save it as CSV"},
        {"FLhd", "an FL Studio project: export it as MIDI"},
        {"SNGPKG", "a Clone Hero .sng package" UNREAD},
        {"%PDF", "a PDF document" UNREAD},
        {"\x89PNG", "a picture" UNREAD},
        {"\xFF\xD8\xFF", "a picture" UNREAD},
        {"version https://git-lfs", "a Git LFS pointer, not the file itself; fetch it with: git lfs pull"}};
    for (size_t i = 0; i < RP_COUNT(kinds); i++)
        if (rp_bytes_open_with(bytes, kinds[i][0]))
            return rp_fail(err, "is %s", kinds[i][1]);
    return true;
}

const char *rp_name_foreign_text(const char *text)
{
    static const char *const kinds[][2] = {
        {"#[0-9][0-9][0-9][0-9A-Z][0-9A-Z]:*", "a BMS chart" UNREAD},
        {"#WAV[0-9A-Z][0-9A-Z] *", "a BMS chart" UNREAD},
        {"#PLAYER [1-4]*", "a BMS chart" UNREAD},
        {"#SINGLE:*", "a DWI chart: StepMania's editor saves it as .sm"},
        {"#MP3:*", "an UltraStar song" UNREAD},
        {"#STEP:*", "a KSF chart" UNREAD},
        {"HitObjects:*", "a Quaver map" UNREAD},
        {"AudioFile: *", "a Quaver map" UNREAD},
        {"[0-2][0-2][0-2][0-2]|??|*", "a K-Shoot MANIA chart" UNREAD},
        {"&inote_*", "a simai chart" UNREAD},
        {"AudioOffset:*", "an Arcaea chart" UNREAD},
        {"*\"_songName\"*", "a Beat Saber map" UNREAD},
        {"*\"_notes\"*", "a Beat Saber map" UNREAD},
        {"*\"colorNotes\"*", "a Beat Saber map" UNREAD},
        {"*\"sound_channels\"*", "a bmson chart" UNREAD},
        {"*\"mode_ext\"*", "a Malody chart" UNREAD},
        {"*\"timeChanges\"*", "the metadata of a Friday Night Funkin' song: give its -chart.json"},
        {"<REAPER_PROJECT*", "a Reaper project: export its markers from the Region/Marker Manager"},
        {"<score-partwise*", "MusicXML: export it as MIDI"},
        {"<map*", "a Tiled map in XML: convert it with tiled --export-map json MAP.tmx MAP.json"},
        {"<[?]xml*<map*", "a Tiled map in XML: convert it with tiled --export-map json MAP.tmx MAP.json"},
        {"*[0-9] --> [0-9]*", "a file of subtitles" UNREAD},
        {"[[][0-9][0-9]:[0-9][0-9]*]*", "a file of LRC lyrics" UNREAD},
        {"TRACK [0-9][0-9] AUDIO*", "a CD's cue sheet" UNREAD}};
    const char *rest = text;
    for (int count = 0; *rest && count < LINES_SEEN; rest = rp_line_after(rest), count++) {
        char line[256];
        rest += strspn(rest, " \t");
        size_t length = strcspn(rest, "\r\n");
        snprintf(line, sizeof line, "%.*s", length < sizeof line ? (int)length : (int)sizeof line, rest);
        for (size_t i = 0; i < RP_COUNT(kinds); i++)
            if (fnmatch(kinds[i][0], line, 0) == 0)
                return kinds[i][1];
    }
    return rp_starts_with(text, "<?xml") ? "XML" UNREAD : NULL;
}
