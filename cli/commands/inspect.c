#include "bench/tools/inspect.h"

#include "cli/command.h"
#include "cli/output/progress.h"
#include "cli/output/table.h"
#include "reports/io/files.h"

enum { MOST_ROWS = 40, MOST_ISLANDS = 10, MOST_NAMES = 4 };

typedef struct {
    double scale;
    bool json, all;
} inspect_options;

/// Parts of one object, name and material that were built one after another, or a single part.
typedef struct {
    const inspected_part *first;
    size_t parts, grounded, loose, bonds;
    double mass;
} group;

static const char *word_mass(pool *memory, double kilograms) {
    return pool_format(memory, kilograms < 100 ? "%.3g" : "%.0f", kilograms);
}

static bool is_alike(const inspected_part *a, const inspected_part *b) {
    return text_same(a->object, b->object) && text_same(a->name, b->name) &&
           text_same(a->material, b->material);
}

static void add_row(pool *memory, table *rows, const group *parts, bool by_path) {
    const inspected_part *first = parts->first;
    table_add_row(memory, rows,
                  (const char *[]){
                      by_path ? first->path : pool_format(memory, "%s/%s", first->object, first->name),
                      first->material, pool_format(memory, "%zu", parts->parts),
                      word_mass(memory, parts->mass), pool_format(memory, "%zu", parts->bonds),
                      pool_format(memory, "%zu", parts->grounded), pool_format(memory, "%zu", parts->loose),
                      text_some_of(memory, &first->tags, MOST_NAMES), NULL});
}

static void print_parts(pool *memory, const inspection *found, bool all) {
    LIST(group) groups = {0};
    size_t left_out = 0;
    list_each (part, &found->parts) {
        size_t index = all ? groups.count : 0;
        while (index < groups.count && !is_alike(groups.items[index].first, part)) index++;
        if (index == MOST_ROWS && !all) {
            left_out++;
            continue;
        }
        if (index == groups.count) list_add(memory, &groups, (group){.first = part});
        group *same = &groups.items[index];
        same->parts++, same->grounded += part->grounded, same->loose += !part->attached;
        same->bonds += part->bonds, same->mass += part->mass;
    }
    table rows = {0};
    table_add_row(
        memory, &rows,
        (const char *[]){"name", "<material", "parts", "kg", "bonds", "grounded", "loose", "<tags", NULL});
    list_each (parts, &groups) add_row(memory, &rows, parts, all);
    table_print(&rows);
    if (left_out) printf("... and %s; --all lists each\n", text_count(memory, left_out, "more part"));
}

static void print_bonds(pool *memory, const inspection *found) {
    table rows = {0};
    table_add_row(memory, &rows, (const char *[]){"bond from", "<to", "<kind", "cm2", NULL});
    list_each (bond, &found->bonds)
        table_add_row(memory, &rows,
                      (const char *[]){bond->a, bond->b, bond->kind,
                                       pool_format(memory, "%.2f", bond->area * 1e4), NULL});
    putchar('\n');
    table_print(&rows);
}

static void print_islands(pool *memory, const inspection *found, bool all) {
    if (!found->unconnected.count) {
        terminal_print(stdout, STYLE_GOOD, "Every part is connected to the ground.\n");
        return;
    }
    terminal_print(stdout, STYLE_NOTICE, "Not connected to the ground: %s\n",
                   text_count(memory, found->unconnected.count, "group"));
    for (size_t i = 0; i < found->unconnected.count && (all || i < MOST_ISLANDS); i++) {
        const inspected_island *island = &found->unconnected.items[i];
        terminal_print(stdout, STYLE_PLAIN, "  %s kg: %s\n", word_mass(memory, island->mass),
                       text_some_of(memory, &island->parts, all ? SIZE_MAX : MOST_NAMES));
    }
    if (!all && found->unconnected.count > MOST_ISLANDS)
        printf("  ... and %zu more\n", found->unconnected.count - MOST_ISLANDS);
}

static void print_inspection(pool *memory, const inspection *found, bool all, const char *out) {
    terminal_print(stdout, STYLE_STRONG, "%s", found->source);
    printf(": %s, %s, %s kg, %.3g x %.3g x %.3g m\n", text_count(memory, found->parts.count, "part"),
           text_count(memory, found->bonds.count, "bond"), word_mass(memory, found->mass), found->size.x,
           found->size.y, found->size.z);
    list_each (model, &found->models)
        terminal_print(stdout, STYLE_PLAIN, "  %s: %s in %s (%u thin-walled), as %s within %.1f%%\n",
                       path_name(model->file), text_count(memory, model->triangles, "triangle"),
                       text_count(memory, model->pieces, "piece"), model->thin_pieces,
                       text_count(memory, model->parts, "part"), model->deviation * 100);
    putchar('\n');
    if (found->parts.count) {
        print_parts(memory, found, all);
        if (all && found->bonds.count) print_bonds(memory, found);
        putchar('\n');
        print_islands(memory, found, all);
    }
    terminal_print(stdout, STYLE_PLAIN, "Wrote %s: " INSPECTION_FILE "%s%s\n", out,
                   found->files.count ? ", " : "", text_join(memory, &found->files, ", "));
}

static exit_status inspect(const invocation *call) {
    const inspect_options *given = call->options;
    pool *memory = call->memory;
    scene_options scene = *call->scene;
    inspect_def def = {call->operands.items[0], given->scale, &scene};
    if (!scene.out)
        scene.out = path_join(memory, "out/inspect", path_without_extension(memory, path_name(def.file)));
    inspection found = {0};
    rbl_error error;
    bool is_sensible = given->scale == 1 || !inspect_takes_as_scene(def.file) ||
                       rbl_fail(&error, RBL_BAD_INPUT, "--scale is for a model, and %s is a scene", def.file);
    if (!is_sensible || !inspect_file(memory, &progress_observer, &def, &found, &error))
        return command_fail(&error);
    list_each (note, &found.notes) terminal_print(stderr, STYLE_PLAIN, "%s\n", *note);
    if (given->json)
        json_print(stdout, &inspection_format, &found);
    else
        print_inspection(memory, &found, given->all, scene.out);
    return EXIT_ALL_WELL;
}

static const option options[] = {
    {"all", NULL, "list every part and every bond", OPTION_SWITCH, .offset = offsetof(inspect_options, all)},
    {"json", NULL, "print " INSPECTION_FILE " in place of the tables", OPTION_SWITCH,
     .offset = offsetof(inspect_options, json)},
    {"scale", "METRES", "in a unit of the model's file (default 1)", OPTION_NUMBER,
     offsetof(inspect_options, scale), .min = 1e-9, .max = 1e9},
    {0},
};

const command inspect_command = {
    .name = "inspect",
    .operands = "MODEL-OR-SCENE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "List and draw the parts that a model or a scene becomes",
    .details =
        "Lists parts, materials, mass, bonds and what is not connected to the ground, as they are once the "
        "file has loaded. A model is grounded where it reaches its lowest point. Writes " INSPECTION_FILE
        ", shaded.png, support.png and parts.png (each convex part in its own colour) into out/inspect/NAME.",
    .options = options,
    .defaults = &(const inspect_options){.scale = 1},
    .options_size = sizeof(inspect_options),
    .runs_scenes = true,
    .run = inspect,
};
