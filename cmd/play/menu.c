#include "play/menu.h"

#include <math.h>

#define VALUE_X (MENU_WIDTH - 82) /* the middle of a row's value */

static int mouse_press(menu *m, rp_xy at, bool clicked)
{
    double x = at.x - m->corner.x, row = floor((at.y - m->corner.y) / MENU_ROW_HEIGHT);
    if (x < 0 || x > MENU_WIDTH || row < 0 || row >= m->count)
        return 0;
    m->selected = (int)row;
    if (!clicked)
        return 0;
    return m->rows[m->selected].value[0] && x < VALUE_X ? -1 : 1;
}

int menu_press(menu *m, const canvas *c, const press *p)
{
    bool has_value = m->rows[m->selected].value[0];
    switch (p->choice) {
    case CHOICE_UP:
        m->selected = (m->selected + m->count - 1) % m->count;
        return 0;
    case CHOICE_DOWN:
        m->selected = (m->selected + 1) % m->count;
        return 0;
    case CHOICE_LEFT:
        return has_value ? -1 : 0;
    case CHOICE_RIGHT:
        return has_value;
    case CHOICE_ACCEPT:
        return 1;
    case CHOICE_POINT:
    case CHOICE_CLICK:
        return mouse_press(m, canvas_from_window(c, p->x, p->y), p->choice == CHOICE_CLICK);
    default:
        return 0;
    }
}

void menu_draw(const menu *m, rp_picture *picture)
{
    for (int i = 0; i < m->count; i++) {
        const menu_row *row = &m->rows[i];
        rp_pen pen = rp_pen_moved(rp_pen_on(picture), m->corner.x, m->corner.y + (i + 0.5) * MENU_ROW_HEIGHT);
        double half = MENU_ROW_HEIGHT / 2.0 - 5;
        bool selected = i == m->selected;
        rp_ink plate = selected ? RP_INK_GOLD : 0x383569ff, edge = selected ? 0xb3731aff : 0x00000066;
        rp_pen_box(pen, (rp_xy){0, 4 - half}, (rp_xy){MENU_WIDTH, half + 4}, 12, edge, edge);
        rp_pen_box(pen, (rp_xy){0, -half}, (rp_xy){MENU_WIDTH, half}, 12, plate, plate);
        rp_ink ink = selected ? RP_INK_NIGHT : RP_INK_WHITE;
        rp_pen_print(pen, 24, 0, (rp_lettering){23, RP_ALIGN_LEFT, ink, 220}, "%s", row->label);
        if (!row->value[0])
            continue;
        rp_pen_print(pen, VALUE_X, 0, (rp_lettering){22, RP_ALIGN_CENTER, ink, 80}, "%s", row->value);
        for (int way = -1; way <= 1; way += 2)
            RP_LINE(rp_pen_moved(pen, VALUE_X + 54 * way, 0), 3.5, ink, {-6 * way, -7}, {0, 0},
                    {-6 * way, 7});
    }
}
