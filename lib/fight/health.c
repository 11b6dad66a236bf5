#include "fight/fight.h"

#include "base/escape.h"
#include "base/number.h"
#include "level/position.h"

enum { STRIP_COLUMNS = 24 };

typedef struct tally {
    size_t hits;
    char tenths[STRIP_COLUMNS]; /* after the hits in each column; 0 if there were none */
} tally;

typedef struct table {
    rp_text *text;
    const rp_fight *fight;
    size_t boss;
    const rp_attack *first, *end; /* from its first attack to just past its last */
    tally tallies[RP_MAX_PARTS];
} table;

static const rp_fighter *fighter_of(const table *t)
{
    return &t->fight->bosses.items[t->boss].fighter;
}

static const rp_attack *attack_that_takes(const table *t, size_t part)
{
    for (size_t i = 0; i < t->fight->falls.count; i++) {
        const rp_fall *fall = &t->fight->falls.items[i];
        const rp_attack *attack = &t->fight->attacks.items[fall->attack];
        if (attack->boss == t->boss && fall->fragment.top == fighter_of(t)->parts[part].left_with)
            return attack;
    }
    return NULL;
}

static int column_of(const table *t, const rp_attack *attack)
{
    double span_s = t->end[-1].time_s - t->first->time_s;
    return span_s > 0 ? (int)fmax(0, ceil((attack->time_s - t->first->time_s) / span_s * STRIP_COLUMNS) - 1)
                      : 0;
}

static void take_tally(table *t)
{
    for (const rp_attack *attack = t->first; attack < t->end; attack++) {
        if (attack->boss != t->boss || attack->outcome != RP_AIM_HITS)
            continue;
        double whole = fighter_of(t)->body->parts.items[attack->blow.part].hp, hp = attack->blow.hp;
        tally *part = &t->tallies[attack->blow.part];
        part->hits++;
        if (hp < whole)
            part->tenths[column_of(t, attack)] = "0123456789"[hp > 0 ? (int)fmin(10 * hp / whole, 9) : 0];
    }
}

/* Tenths of its health, from the first hit to the last: # for whole, and x where it goes. */
static void add_strip(const table *t, size_t part, const rp_attack *taker)
{
    int goes = taker ? column_of(t, taker) : STRIP_COLUMNS;
    char shown = '#';
    for (int column = 0; column < STRIP_COLUMNS; column++) {
        if (column >= goes)
            shown = column == goes ? (char)'x' : (char)' ';
        else if (t->tallies[part].tenths[column])
            shown = t->tallies[part].tenths[column];
        rp_text_add_char(t->text, shown);
    }
}

static void add_when(const table *t, const rp_attack *taker)
{
    const rp_tempo_map *tempo = &t->fight->course.tempo;
    rp_digits bar = {"-"};
    if (taker && tempo->count > 0)
        bar = rp_bar_and_beat(tempo, rp_round(rp_tempo_beat(tempo, taker->time_s), 3));
    rp_text_printf(t->text, "  %-9s %-6s ", taker ? rp_clock(taker->time_s, 3).text : "-", bar.text);
}

static void add_row(const table *t, size_t index)
{
    const rp_fighter *fighter = fighter_of(t);
    const rp_part *parts = fighter->body->parts.items, *part = &parts[index];
    const rp_attack *taker = attack_that_takes(t, index);
    size_t hits = t->tallies[index].hits, top = fighter->parts[index].left_with;
    rp_text_printf(t->text, "%6s %4zu %5s  ", rp_decimal(part->hp, 1).text, hits,
                   rp_decimal(fmax(fighter->parts[index].hp, 0), 1).text);
    add_strip(t, index, taker);
    add_when(t, taker);
    rp_escape_terminal(t->text, part->name);
    rp_text_add(t->text, part->vital ? " (vital)" : "");
    if (taker && top != taker->blow.part) {
        rp_text_add(t->text, ", in the wreck");
    } else if (taker && top != index) {
        rp_text_add(t->text, ", with ");
        rp_escape_terminal(t->text, parts[top].name);
    } else if (taker && taker->blow.by_impulse) {
        rp_text_add(t->text, ", by impulse");
    }
    rp_text_add_char(t->text, '\n');
}

static void add_hit(const table *t, const rp_attack *attack)
{
    const rp_weapon *weapon = &attack->blow.weapon;
    rp_text_printf(t->text, "%10s ", rp_clock(attack->time_s, 3).text);
    if (attack->outcome != RP_AIM_HITS) {
        rp_escape_terminal(t->text, t->fight->course.pieces.items[attack->piece].id);
        rp_text_printf(t->text, " misses: %s\n", rp_aiming_reason(attack->outcome));
        return;
    }
    double impulse = rp_weapon_impulse(weapon);
    rp_text_printf(t->text, "%9s %9s %9s %7s %6s  ", rp_decimal(rp_weapon_momentum(weapon), 2).text,
                   rp_decimal(impulse, 2).text, rp_decimal(impulse / weapon->contact_s, 0).text,
                   rp_decimal(weapon->damage, 1).text, rp_decimal(fmax(attack->blow.hp, 0), 1).text);
    rp_escape_terminal(t->text, fighter_of(t)->body->parts.items[attack->blow.part].name);
    rp_text_add(t->text, attack->blow.breaks ? " breaks\n" : "\n");
}

static void add_boss(const table *t)
{
    const rp_fighter *fighter = fighter_of(t);
    rp_escape_line_start(t->text, fighter->name, "\\");
    rp_text_add(t->text, " (");
    rp_escape_terminal(t->text, fighter->body->name);
    rp_text_printf(t->text, ") at %s %s\n\n",
                   rp_clock(t->fight->bosses.items[t->boss].event->at.time_s, 3).text,
                   fighter->standing == 0 ? "is beaten" : "survives");
    rp_text_printf(t->text, "%6s %4s %5s  %-*s  %-9s %-6s %s\n", "hp", "hits", "left", STRIP_COLUMNS,
                   "health, in tenths", "goes at", "bar", "part");
    for (size_t i = 0; i < fighter->body->parts.count; i++)
        add_row(t, i);
    if (t->first == t->end)
        return;
    rp_text_printf(t->text, "\n%10s %9s %9s %9s %7s %6s  %s\n", "hit at", "kg m/s", "N s", "N", "damage",
                   "left", "part");
    for (const rp_attack *attack = t->first; attack < t->end; attack++)
        if (attack->boss == t->boss)
            add_hit(t, attack);
}

void rp_health_report(rp_text *text, const rp_fight *fight)
{
    if (fight->bosses.count == 0)
        rp_text_add(text, "no boss has a body\n");
    for (size_t boss = 0; boss < fight->bosses.count; boss++) {
        static const rp_attack none;
        table t = {.text = text, .fight = fight, .boss = boss, .first = &none, .end = &none};
        for (size_t i = 0; i < fight->attacks.count; i++) {
            const rp_attack *attack = &fight->attacks.items[i];
            if (attack->boss == boss) {
                t.first = t.first == &none ? attack : t.first;
                t.end = attack + 1;
            }
        }
        rp_text_add(text, boss > 0 ? "\n" : "");
        take_tally(&t);
        add_boss(&t);
    }
}
