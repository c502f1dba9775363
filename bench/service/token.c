#include "bench/service/token.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "reports/io/files.h"

enum { SHORTEST_TOKEN = 16, LONGEST_TOKEN = 1024 };

/// Without the byte order mark and the line end that an editor may add.
static const char *trim(pool *memory, const char *text) {
    static const char mark[] = "\xef\xbb\xbf";
    if (strncmp(text, mark, strlen(mark)) == 0) text += strlen(mark);
    while (isspace((unsigned char)*text)) text++;
    char *trimmed = pool_copy(memory, text);
    for (size_t end = strlen(trimmed); end && isspace((unsigned char)trimmed[end - 1]);)
        trimmed[--end] = '\0';
    return trimmed;
}

bool token_read(pool *memory, const char *file, const char **token, rbl_error *error) {
    file_content content = {.bytes = getenv(TOKEN_VARIABLE)};
    *token = NULL;
    if (!file && !text_is_set(content.bytes)) return true;
    if (file && !file_read(memory, file, &content, error)) return false;
    *token = trim(memory, content.bytes);
    size_t length = 0;
    while (isgraph((unsigned char)(*token)[length])) length++;
    return (!(*token)[length] && length >= SHORTEST_TOKEN && length <= LONGEST_TOKEN) ||
           rbl_fail(error, RBL_BAD_INPUT,
                    "%.800s must hold a token of %d to %d ASCII characters with no space, as `openssl rand "
                    "-hex 16` gives",
                    file ? file : TOKEN_VARIABLE, SHORTEST_TOKEN, LONGEST_TOKEN);
}
