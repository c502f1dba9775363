#include "bench/tools/workflow.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "bench/tools/libraries.h"
#include "reports/io/files.h"

extern const char embedded_cli_starter_workflow_yml[], embedded_cli_starter_step_copy_yml[],
    embedded_cli_starter_step_build_yml[];

/// The lower-case word that os-release gives a key, or NULL.
static const char *release_word(pool *memory, const text_list *lines, const char *key) {
    list_each (line, lines) {
        size_t length = strlen(key);
        if (strncmp(*line, key, length) != 0) continue;
        const char *value = *line + length + strspn(*line + length, "\"'");
        return pool_format(memory, "%.*s", (int)strspn(value, "abcdefghijklmnopqrstuvwxyz"), value);
    }
    return NULL;
}

const char *workflow_own_image(pool *memory) {
    file_content release;
    if (!file_read(memory, "/etc/os-release", &release, NULL)) return NULL;
    text_list lines = text_split(memory, release.bytes, '\n');
    const char *ubuntu = release_word(memory, &lines, "UBUNTU_CODENAME=");
    if (text_is_set(ubuntu)) return pool_format(memory, "ubuntu:%s", ubuntu);
    const char *codename = release_word(memory, &lines, "VERSION_CODENAME=");
    bool is_debian = text_same(release_word(memory, &lines, "ID="), "debian");
    return is_debian && text_is_set(codename) ? pool_format(memory, "debian:%s", codename) : NULL;
}

bool workflow_check_word(const char *name, const char *word, rbl_error *error) {
    for (const char *each = word; *each; each++)
        if (iscntrl((unsigned char)*each))
            return rbl_fail(error, RBL_BAD_INPUT, "%s must not hold a control character", name);
    // No quoting keeps GitHub from reading this as an expression.
    return !strstr(word, "${{") || rbl_fail(error, RBL_BAD_INPUT, "%s must not hold '${{'", name);
}

static const char *yaml_quoted(pool *memory, const char *text) {
    text_list pieces = text_split(memory, text_as_utf8(memory, text), '\'');
    return pool_format(memory, "'%s'", text_join(memory, &pieces, "''"));
}

/// `text` with the first `mark` replaced. Marks are filled from the last to the first, so that a value which
/// looks like one is left alone.
static const char *fill(pool *memory, const char *text, const char *mark, const char *value) {
    const char *at = strstr(text, mark);
    return pool_format(memory, "%.*s%s%s", (int)(at - text), text, value, at + strlen(mark));
}

bool workflow_can_install_libraries(void) {
    for (const optional_library *const *each = optional_libraries; *each; each++)
        if ((*each)->need == NEEDED_FOR_MODELS && !*(*each)->packages) return false;
    return *linked_packages;
}

/// The packages of the back end that draws here, or else of the last.
static const char *drawing_packages(pool *memory) {
    const char *packages = NULL;
    for (const optional_library *const *each = optional_libraries; (*each)->need == NEEDED_FOR_PICTURES;
         each++) {
        packages = (*each)->packages;
        if (library_is_allowed(*each) && library_probe(memory, *each).version) break;
    }
    return packages;
}

/// The packages that this very binary needs for any scene.
static const char *own_packages(pool *memory) {
    text_list packages = {0};
    list_add(memory, &packages, linked_packages);
    for (const optional_library *const *each = optional_libraries; *each; each++)
        if ((*each)->need == NEEDED_FOR_MODELS) list_add(memory, &packages, (*each)->packages);
    list_add(memory, &packages, drawing_packages(memory));
    return text_join(memory, &packages, " ");
}

const char *workflow_text(pool *memory, const char *container, const char *url, const char *ref) {
    const char *step = embedded_cli_starter_step_copy_yml;
    if (url) {
        step = fill(memory, embedded_cli_starter_step_build_yml, "@REF@", yaml_quoted(memory, ref));
        step = fill(memory, step, "@URL@", yaml_quoted(memory, url));
    }
    const char *text = fill(memory, embedded_cli_starter_workflow_yml, "@INSTALL@\n", step);
    // A build from source installs the other libraries itself.
    text = fill(memory, text, "@PACKAGES@", url ? drawing_packages(memory) : own_packages(memory));
    return fill(memory, text, "@IMAGE@", container);
}
