/* menu.h - a column of choices, for keys, a gamepad or the mouse. */
#ifndef RP_PLAY_MENU_H
#define RP_PLAY_MENU_H

#include "play/canvas.h"
#include "play/controls.h"

#define MENU_WIDTH 400
#define MENU_ROW_HEIGHT 54

typedef struct menu_row {
    int id;
    const char *label;
    char value[32]; /* a row that has one is changed with left and right */
} menu_row;

typedef struct menu {
    rp_xy corner; /* the top left */
    menu_row rows[8];
    int count, selected;
} menu;

/* Moves the selection. Returns 1 if the selected row was chosen or raised, -1 if it was lowered, else 0. */
int menu_press(menu *m, const canvas *c, const press *p);
void menu_draw(const menu *m, rp_picture *picture);

#endif
