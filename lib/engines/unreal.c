/* unreal.c - a DataTable as CSV or JSON, and the row struct for it. Centimetres; X forward, Z up. */
#include "base/escape.h"
#include "base/number.h"
#include "charts/csv.h"
#include "document/document.h"
#include "engines/export.h"
#include "level/mark.h"
#include "level/stage.h"

#include <math.h>
#include <stdio.h>

enum { LANE_WIDTH_CM = 200 };

typedef enum field_type { TEXT, NUMBER, VECTOR } field_type;
static const char *const DECLARATIONS[][2] = {
    {"FString", ""}, {"double", " = 0"}, {"FVector", " = FVector::ZeroVector"}};

enum {
    ID,
    TYPE,
    KIND,
    COLOR,
    LABEL,
    BEAT,
    TIME,
    END_TIME,
    LOCATION,
    END_LOCATION,
    BOX_CENTER,
    BOX_SIZE,
    EVENT,
    FIELDS
};
static const struct {
    const char *name;
    field_type type;
    const char *meaning;
} COLUMNS[FIELDS] = {
    {"Id", TEXT, "The event's id; empty for ground."},
    {"Type", TEXT, "A built-in type, or a designer's own."},
    {"Kind", TEXT, "The built-in type that it plays as, or \"ground\"."},
    {"Color", TEXT, "Of a block or hold: red, blue, green or black."},
    {"Label", TEXT, "Its label, if it has one."},
    {"Beat", NUMBER, "From 0; always 0 in a level with no tempo."},
    {"Time", NUMBER, "Seconds into the song at which the player presses."},
    {"EndTime", NUMBER, "The end of a hold, the landing of a gap or pad, or a shot's hit."},
    {"Location", VECTOR, "Where the runner's feet are at Time, in centimetres."},
    {"EndLocation", VECTOR, "Where they are at EndTime."},
    {"BoxCenter", VECTOR, "The middle of what the runner meets."},
    {"BoxSize", VECTOR, "Its full size."},
    {"Event", TEXT, "The whole event as JSON, in game units."},
};

typedef struct value {
    const char *text;
    double x, y, z; /* a number is x */
} value;

typedef struct table {
    rp_text *text;
    bool is_json;
    double cm_per_unit;
    size_t rows, guarded;
} table;

bool rp_unreal_struct_write(rp_export *export, rp_error *err)
{
    rp_text *text = &export->bytes;
    rp_text_add(
        text,
        "// RpLevelRow.h - a row of a DataTable from rp-export.\n#pragma once\n\n"
        "#include \"CoreMinimal.h\"\n#include \"Engine/DataTable.h\"\n#include \"RpLevelRow.generated.h\"\n\n"
        "USTRUCT(BlueprintType)\nstruct FRpLevelRow : public FTableRowBase\n{\n    GENERATED_BODY()\n");
    for (size_t i = 0; i < FIELDS; i++)
        rp_text_printf(text,
                       "\n    /** %s */\n    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "
                       "\"Level\")\n    %s %s%s;\n",
                       COLUMNS[i].meaning, DECLARATIONS[COLUMNS[i].type][0], COLUMNS[i].name,
                       DECLARATIONS[COLUMNS[i].type][1]);
    rp_text_add(text, "};\n");
    return rp_text_ok(text, err);
}

static void write_value(table *t, field_type type, value v)
{
    const char *string = v.text ? v.text : "";
    if (type == NUMBER) {
        rp_text_add_decimal(t->text, v.x, RP_TIME_DECIMALS);
    } else if (type == VECTOR) {
        rp_text_printf(t->text, t->is_json ? "{\"X\": %s, \"Y\": %s, \"Z\": %s}" : "\"(X=%s,Y=%s,Z=%s)\"",
                       rp_decimal(v.x * t->cm_per_unit, RP_X_DECIMALS).text,
                       rp_decimal(v.y * t->cm_per_unit, RP_X_DECIMALS).text,
                       rp_decimal(v.z * t->cm_per_unit, RP_X_DECIMALS).text);
    } else if (t->is_json) {
        rp_escape_json(t->text, string);
    } else {
        t->guarded += rp_csv_looks_like_formula(string);
        rp_csv_add_text(t->text, string);
    }
}

static void write_row(table *t, const char *name, value *values, rp_rect box)
{
    values[BOX_CENTER] = (value){.x = (box.left + box.right) / 2, .z = (box.bottom + box.top) / 2};
    values[BOX_SIZE] =
        (value){.x = box.right - box.left, .y = LANE_WIDTH_CM / t->cm_per_unit, .z = box.top - box.bottom};
    if (t->is_json)
        rp_text_printf(t->text, "%s\n  {\"Name\": \"%s\"", t->rows++ ? "," : "", name);
    else
        rp_text_add(t->text, name);
    for (size_t i = 0; i < FIELDS; i++) {
        if (t->is_json)
            rp_text_printf(t->text, ", \"%s\": ", COLUMNS[i].name);
        else
            rp_text_add_char(t->text, ',');
        write_value(t, COLUMNS[i].type, values[i]);
    }
    rp_text_add_char(t->text, t->is_json ? '}' : '\n');
}

static bool write_event(table *t, const rp_level *level, const rp_stage_body *body, rp_error *err)
{
    const rp_piece *piece = body->piece;
    const rp_event *event = piece->event;
    rp_caption caption = rp_caption_of(level, event);
    rp_text json = {0};
    rp_event_write(&json, event);
    value values[FIELDS] = {[ID].text = event->id,
                            [TYPE].text = event->type,
                            [KIND].text = rp_kind_names[caption.kind],
                            [COLOR].text = rp_caption_color_name(caption),
                            [LABEL].text = caption.label,
                            [BEAT].x = isnan(event->at.beat) ? 0 : event->at.beat,
                            [TIME].x = piece->time_s,
                            [END_TIME].x = piece->end_s,
                            [LOCATION] = {.x = piece->x, .z = piece->z},
                            [END_LOCATION] = {.x = piece->end_x, .z = piece->end_z},
                            [EVENT].text = rp_text_string(&json)};
    write_row(t, body->name, values, body->box);
    bool ok = rp_text_ok(&json, err);
    rp_text_clear(&json);
    return ok;
}

static void write_slab(table *t, const rp_level *level, rp_rect slab, size_t number)
{
    char name[32];
    snprintf(name, sizeof name, "Ground_%zu", number);
    value values[FIELDS] = {[TYPE].text = "ground",
                            [KIND].text = "ground",
                            [TIME].x = rp_runner_time_s(&level->runner, slab.left),
                            [END_TIME].x = rp_runner_time_s(&level->runner, slab.right),
                            [LOCATION] = {.x = slab.left, .z = slab.top},
                            [END_LOCATION] = {.x = slab.right, .z = slab.top}};
    write_row(t, name, values, slab);
}

static bool write_table(table *t, const rp_level *level, const rp_stage *stage, rp_error *err)
{
    rp_text_add(t->text, t->is_json ? "[" : "Name");
    for (size_t i = 0; i < FIELDS && !t->is_json; i++)
        rp_text_printf(t->text, ",%s%s", COLUMNS[i].name, i + 1 < FIELDS ? "" : "\n");
    for (size_t i = 0; i < stage->body_count; i++)
        if (!rp_event_is_lock(stage->bodies[i].piece->event) &&
            !write_event(t, level, &stage->bodies[i], err))
            return false;
    for (size_t i = 0; i < stage->ground.count; i++)
        write_slab(t, level, stage->ground.items[i], i + 1);
    rp_text_add(t->text, t->is_json ? "\n]\n" : "");
    return true;
}

static bool write_file(rp_export *export, bool is_json, rp_error *err)
{
    table t = {
        .text = &export->bytes, .is_json = is_json, .cm_per_unit = 100 / export->level->units_per_metre};
    rp_stage stage;
    bool ok = rp_stage_build(&stage, export->level, err) && write_table(&t, export->level, &stage, err);
    rp_remarks_count(&export->remarks, "put an apostrophe before", t.guarded, "name",
                     "that a spreadsheet would run as a formula: unreal-json has none");
    rp_stage_clear(&stage);
    return ok;
}

bool rp_unreal_csv_write(rp_export *export, rp_error *err)
{
    return write_file(export, false, err);
}

bool rp_unreal_json_write(rp_export *export, rp_error *err)
{
    return write_file(export, true, err);
}
