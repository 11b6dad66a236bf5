/* osu.h - numbers of the osu! format that its reader and its writer share. */
#ifndef RP_CHARTS_OSU_H
#define RP_CHARTS_OSU_H

#define RP_OSU_FIELD_WIDTH 512
#define RP_OSU_NO_BAR_LINE 8 /* a bit of a timing point's effects */

#endif
