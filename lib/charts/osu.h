/* osu.h - numbers of the osu! format that its reader and its writer share. */
#ifndef RP_CHARTS_OSU_H
#define RP_CHARTS_OSU_H

/* A map's times are this much before the sounds in its audio file. The game's editor draws its waveform
 * earlier by as much: see WAVEFORM_VISUAL_OFFSET in Editor.cs. */
#define RP_OSU_LATENCY_MS 20
#define RP_OSU_FIELD_WIDTH 512
#define RP_OSU_NO_BAR_LINE 8 /* a bit of a timing point's effects */

#endif
