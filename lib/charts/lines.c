#include "charts/lines.h"

#include <ctype.h>
#include <string.h>

size_t rp_line_break_length(const char *at)
{
    if (at[0] == '\r' && at[1] == '\n')
        return 2;
    return *at == '\r' || *at == '\n';
}

const char *rp_line_after(const char *at)
{
    at += strcspn(at, "\r\n");
    return at + rp_line_break_length(at);
}

char *rp_lines_next(rp_lines *lines)
{
    char *line = lines->rest;
    if (!*line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    lines->rest = end + rp_line_break_length(end);
    lines->is_open = !*end;
    lines->number++;
    *end = '\0';
    return line;
}

bool rp_line_is_comment(const char *line)
{
    if (*line != '#' || strncmp(line, "#N/A", strlen("#N/A")) == 0)
        return false;
    size_t capitals = strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return !capitals || (line[1 + capitals] != '!' && line[1 + capitals] != '?');
}

bool rp_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

char *rp_trim(char *string)
{
    while (isspace((unsigned char)*string))
        string++;
    size_t length = strlen(string);
    while (length && isspace((unsigned char)string[length - 1]))
        length--;
    string[length] = '\0';
    return string;
}

size_t rp_split(char *string, char separator, char **fields, size_t most)
{
    size_t count = 0;
    fields[count++] = string;
    while (count < most && (string = strchr(string, separator))) {
        *string++ = '\0';
        fields[count++] = string;
    }
    return count;
}
