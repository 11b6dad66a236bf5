#include "base/escape.h"

#include "base/utf8.h"

#include <string.h>

static const char REPLACEMENT[] = "\xEF\xBF\xBD";

/* Appends the escaped form of a character and returns true, or returns false to have it copied. */
typedef bool escaper(rp_text *text, uint32_t code_point);

static void add_replacement(rp_text *text, unsigned char byte)
{
    (void)byte;
    rp_text_add(text, REPLACEMENT);
}

static void add_hex(rp_text *text, unsigned char byte)
{
    rp_text_printf(text, "\\x%02x", byte);
}

static void escape(rp_text *text, const char *string, escaper *add_special,
                   void (*add_invalid)(rp_text *, unsigned char))
{
    while (*string) {
        uint32_t code_point;
        size_t length = rp_utf8_next(string, &code_point);
        if (!length)
            add_invalid(text, (unsigned char)*string);
        else if (!add_special || !add_special(text, code_point))
            rp_text_add_bytes(text, string, length);
        string += length ? length : 1;
    }
}

void rp_escape_invalid(rp_text *text, const char *string)
{
    escape(text, string, NULL, add_replacement);
}

static bool is_control(uint32_t code_point)
{
    return code_point < 0x20 || (code_point >= 0x7F && code_point <= 0x9F);
}

static bool is_plain_json(const char *string)
{
    while (*string >= ' ' && *string <= '~' && *string != '"' && *string != '\\')
        string++;
    return !*string;
}

static bool add_json_special(rp_text *text, uint32_t code_point)
{
    if (code_point == '"' || code_point == '\\')
        rp_text_printf(text, "\\%c", (char)code_point);
    else if (code_point == '\n' || code_point == '\t')
        rp_text_add(text, code_point == '\n' ? "\\n" : "\\t");
    else if (is_control(code_point))
        rp_text_printf(text, "\\u%04x", code_point);
    else
        return false;
    return true;
}

void rp_escape_json(rp_text *text, const char *string)
{
    rp_text_add_char(text, '"');
    if (is_plain_json(string))
        rp_text_add(text, string);
    else
        escape(text, string, add_json_special, add_replacement);
    rp_text_add_char(text, '"');
}

static bool add_xml_special(rp_text *text, uint32_t code_point)
{
    if (code_point == '&')
        rp_text_add(text, "&amp;");
    else if (code_point == '<' || code_point == '>')
        rp_text_add(text, code_point == '<' ? "&lt;" : "&gt;");
    else if (code_point < 0x80 && strchr("\"'\t\n\r", (int)code_point))
        rp_text_printf(text, "&#%u;", code_point);
    else if (is_control(code_point) || code_point == 0xFFFE || code_point == 0xFFFF)
        rp_text_add(text, REPLACEMENT); /* XML 1.0 has no way to write these */
    else
        return false;
    return true;
}

void rp_escape_xml(rp_text *text, const char *string)
{
    escape(text, string, add_xml_special, add_replacement);
}

static bool add_terminal_special(rp_text *text, uint32_t code_point)
{
    bool turns_the_line =
        (code_point >= 0x2028 && code_point <= 0x202E) || (code_point >= 0x2066 && code_point <= 0x2069);
    /* GitHub's runner also obeys ##[command], anywhere in a line. */
    bool ends_old_command =
        code_point == '[' && text->length >= 2 && strcmp(text->bytes + text->length - 2, "##") == 0;
    if (turns_the_line)
        rp_text_printf(text, "\\u%04x", code_point);
    else if (is_control(code_point) || ends_old_command)
        add_hex(text, (unsigned char)code_point);
    else
        return false;
    return true;
}

void rp_escape_terminal(rp_text *text, const char *string)
{
    escape(text, string, add_terminal_special, add_hex);
}

/* The runner passes over any of Unicode's spaces first. */
void rp_escape_line_start(rp_text *text, const char *string, const char *guard)
{
    const char *start = string;
    while (*start == ' ' || (unsigned char)*start > 0x7F)
        start++;
    rp_text_add(text, strncmp(start, "::", 2) == 0 ? guard : "");
    rp_escape_terminal(text, string);
}

/* A raw control byte would act on the terminal that shows the command, so printf makes it. */
static void add_shell_byte(rp_text *text, unsigned char byte)
{
    rp_text_printf(text, "'\"$(printf '\\%03o')\"'", byte);
}

static bool add_shell_special(rp_text *text, uint32_t code_point)
{
    if (code_point == '\'') {
        rp_text_add(text, "'\\''");
        return true;
    }
    if (!is_control(code_point) || code_point == '\n') /* $(...) would drop a line feed */
        return false;
    if (code_point >= 0x80)
        add_shell_byte(text, 0xC2);
    add_shell_byte(text, (unsigned char)code_point);
    return true;
}

void rp_escape_shell(rp_text *text, const char *string)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%";
    if (*string && !string[strspn(string, harmless)]) {
        rp_text_add(text, string);
        return;
    }
    rp_text_add_char(text, '\'');
    escape(text, string, add_shell_special, add_shell_byte);
    rp_text_add_char(text, '\'');
}

void rp_escape_shell_path(rp_text *text, const char *path)
{
    if (path[0] == '-' && path[1])
        rp_text_add(text, "./");
    rp_escape_shell(text, path);
}
