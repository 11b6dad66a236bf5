#include "scene/theme.h"

#include <math.h>

#define CHANGE_S 0.8
#define STORM_LEAD_S 2.5

/* Dusks and nights, so that strong red, blue and green are left to the things that matter. */
static const rp_landscape LANDSCAPES[] = {
    {0x1a1a4dff, 0x6b4296ff, 0xffa582ff, 0xffefc4ff, 0x241a4dff, 0xffd3b0ff},
    {0x0a2247ff, 0x1f6a8cff, 0xa6ead6ff, 0xf2fffaff, 0x0c2c44ff, 0xa8f5deff},
    {0x2a1238ff, 0x94405eff, 0xffbd73ff, 0xfff3cfff, 0x331534ff, 0xffc7a1ff},
    {0x080d30ff, 0x2b3c8fff, 0x93acffff, 0xf1f4ffff, 0x131947ff, 0xc3d0ffff},
    {0x220f4aff, 0x7442adff, 0xf9b0dcff, 0xfff0faff, 0x27164fff, 0xf6c9f0ff},
    {0x10204dff, 0x3a66a8ff, 0xffcdb0ff, 0xfffbe8ff, 0x14244dff, 0xd2e9ffff},
};
static const rp_landscape STORM = {0x100716ff, 0x451634ff, 0xd9604cff, 0xffc9a0ff, 0x1d0d24ff, 0xf2b0a8ff};
enum { LANDSCAPE_COUNT = sizeof LANDSCAPES / sizeof *LANDSCAPES };

rp_ink rp_color_fill(rp_color color)
{
    static const rp_ink FILLS[RP_COLOR_COUNT] = {0xf5384fff, 0x2b84ffff, 0x14bd68ff, 0x101018ff};
    return FILLS[color];
}

rp_ink rp_color_edge(rp_color color)
{
    return rp_ink_blend(rp_color_fill(color), RP_INK_WHITE, color == RP_COLOR_BLACK ? 0.9 : 0.6);
}

rp_ink rp_result_ink(rp_result result)
{
    static const rp_ink INKS[RP_RESULT_COUNT] = {[RP_RESULT_EARLY] = RP_INK_AQUA,
                                                 [RP_RESULT_ON_TIME] = RP_INK_GOLD,
                                                 [RP_RESULT_LATE] = RP_INK_AMBER,
                                                 [RP_RESULT_MISSED] = RP_INK_BAD};
    return INKS[result] ? INKS[result] : RP_INK_WHITE;
}

double rp_chance(int layer, double cell)
{
    uint64_t bits =
        ((uint64_t)(int64_t)rp_within(cell, -1e15, 1e15) * 64 + (uint64_t)layer) * 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (double)(bits >> 40) / (1 << 24);
}

static rp_landscape blend(rp_landscape from, rp_landscape to, double amount)
{
    return (rp_landscape){
        rp_ink_blend(from.zenith, to.zenith, amount),   rp_ink_blend(from.sky, to.sky, amount),
        rp_ink_blend(from.horizon, to.horizon, amount), rp_ink_blend(from.sun, to.sun, amount),
        rp_ink_blend(from.land, to.land, amount),       rp_ink_blend(from.turf, to.turf, amount)};
}

static unsigned sum_of(const char *text)
{
    unsigned sum = 0;
    while (*text)
        sum += (unsigned char)*text++;
    return sum;
}

/* The title shifts them, so that two songs do not open alike. */
static rp_landscape of_section(const rp_show *show, size_t index)
{
    return LANDSCAPES[(sum_of(show->sections.items[index].label.items) + sum_of(show->title.items)) %
                      LANDSCAPE_COUNT];
}

rp_landscape rp_landscape_at(const rp_show *show, const rp_course *course, double time_s)
{
    size_t index = 0;
    while (index + 1 < show->sections.count && show->sections.items[index + 1].start_s <= time_s)
        index++;
    double start_s = show->sections.items[index].start_s;
    rp_landscape look =
        blend(of_section(show, index - (index > 0)), of_section(show, index), (time_s - start_s) / CHANGE_S);

    double storm = 0;
    for (size_t i = 0; i < show->bosses.count; i++) {
        const rp_piece *boss = &course->pieces.items[show->bosses.items[i].piece];
        storm = fmax(storm, fmin(time_s - boss->time_s + STORM_LEAD_S, boss->end_s + STORM_LEAD_S - time_s));
    }
    return blend(look, STORM, fmin(0.9, storm / STORM_LEAD_S));
}
