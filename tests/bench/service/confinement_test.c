#include "lua/sandbox/confinement.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/service/jobs/landlock.h"
#include "tests/bench/service/support.h"

/// From a job's files to the test's folder.
#define UP "../../../../"

static void a_submission_cannot_name_a_place_outside(void **state) {
    (void)state;
    static const char *const commands[] = {
        "run ../../a.lua",
        "run /a.lua",
        "run -- b/../../../a.lua",
        "test a.lua ../..",
        "run a.lua --out ../../x",
        "run a.lua --out=/x",
        "run a.lua --include . --include ../../x",
        "test . --baselines ../../x/y",
    };
    serve("");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        assert_contains(refusal(400, submission_of(commands[i], "`directory`: `d`")),
                        "stays within the job's files");
    assert_contains(refusal(400, submission_of("bench a.lua --against other", "")), "no program but its own");
    assert_contains(refusal(400, submission_of("run a.lua --server=x", "")), "cannot send a job");
    assert_contains(refusal(400, submission_of("run a.lua --help", "")), "cannot have --help");
    for (const char *const *path = (const char *[]){"../a", "/a", "a/../../b", "a//b", NULL}; *path; path++) {
        const char *start = "{`command`: `run`, `arguments`: [`a.lua`]";
        assert_contains(refusal(400, text_of("%s, `files`: [{`path`: `%s`}]}", start, *path)),
                        "files[0].path must be");
        assert_contains(refusal(400, text_of("%s, `folders`: [`%s`]}", start, *path)), "folders[0] must be");
        assert_contains(refusal(400, text_of("%s, `directory`: `%s`}", start, *path)), "directory must be");
    }
}

static void expect_error(const char *scene, const char *cause) {
    int id = submit_scene(scene);
    assert_contains(output_of(id, "stderr"), cause);
    assert_int_equal(json_number_at(await_end(id), "exit_status"), 2);
}

static void rubbles_own_checks_keep_a_scene_in(void **state) {
    (void)state;
    shell_expect(0, "cp -r $PROJECT/scenes/models $PROJECT/scenes/sprites .");
    write_text("job/sprite.json", "{\"format\": \"rubble.sprite\", \"version\": 1, \"albedo\": \"" UP
                                  "models/rug.png\", \"height\": \"" UP "models/rug.png\"}");
    serve("--no-landlock");
    const char *outside = "is outside the job's folder";
    char here[PATH_MAX];
    expect_error(text_of("model { file = '%s/models/vase.obj' }", getcwd(here, sizeof here)), outside);
    expect_error("model { file = '" UP "models/vase.obj' }", outside);
    expect_error("model { file = '" UP "models/none.obj' }", outside);
    expect_error("voxels { file = '" UP "none.vox' }", outside);
    expect_error("scene { ground = { height = 1, heights = '" UP "models/rug.png' } }", outside);
    expect_error("sprite { albedo = '" UP "models/rug.png', height = '" UP "models/rug.png' }", outside);
    expect_error("sprite { file = 'sprite.json' }", outside);
    expect_error("require '" UP "sprites/originals'", "a plain module name");
    expect_error("screenshot { name = '" UP "shot' }", "name must be");
}

#define TETRAHEDRON                                                                                         \
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nusemtl m\nf 1/1 3/1 2/1\nf 1/1 2/1 4/1\nf 1/1 4/1 3/1\nf " \
    "2/1 3/1 4/1\n"

/// The model reads `file` here, and does not on the server.
static void expect_unread(const char *model, const char *file) {
    write_text("job/scene.lua", text_of("scene { duration = 0.02 } model { file = '%s' }", model));
    shell("rubble test job/scene.lua --no-render --out local");
    assert_contains(read_text("local/suite.json"), file);
    int id = submit("test scene.lua --no-render", "");
    await_end(id);
    const cJSON *sources = json_at(get("/v1/jobs/%d/files/out/test/suite.json", id), "entries.0.sources"),
                *each;
    assert_true(cJSON_GetArraySize(sources) >= 2);
    cJSON_ArrayForEach(each, sources) assert_lacks(json_text_at(each, "path"), file);
}

static void a_models_references_cannot_lead_out(void **state) {
    (void)state;
    char here[PATH_MAX];
    assert_non_null(getcwd(here, sizeof here));
    shell_expect(0, "cp $PROJECT/scenes/models/rug.png far.png && head -c 36 /dev/zero > far.bin");
    write_text("far.mtl", "newmtl m\nKd 1 0 0\n");
    write_text("job/library.obj", text_of("mtllib %s/far.mtl\n" TETRAHEDRON, here));
    write_text("job/textured.obj", "mtllib near.mtl\n" TETRAHEDRON);
    write_text("job/near.mtl", text_of("newmtl m\nmap_Kd %s/far.png\n", here));
    write_text(
        "job/buffer.gltf",
        text_of(
            "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}], \"nodes\": "
            "[{\"mesh\": 0}],"
            "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
            "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
            "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": [{\"uri\": \"%s/far.bin\", "
            "\"byteLength\": 36}]}",
            here));
    serve("--no-landlock");
    expect_unread("library.obj", "far.mtl");
    expect_unread("textured.obj", "far.png");
    expect_error("model { file = 'buffer.gltf' }", "far.bin");
    assert_contains(shell_expect(2, "rubble run job/scene.lua --no-render").err, "no triangle with any area");
}

static void a_link_cannot_lead_out(void **state) {
    (void)state;
    shell_expect(0, "mkdir -p job/d job-2 && touch job/in job-2/out && ln -s ../../job-2/out job/d/bad && ln "
                    "-s ../in job/d/good");
    char folder[PATH_MAX];
    assert_int_equal(setenv(CONFINEMENT_VARIABLE, realpath("job", folder), true), 0);
    assert_int_equal(chdir("job/d"), 0);
    bool good = confinement_allows("good"), bad = confinement_allows("bad"),
         round_trip = confinement_allows("../../job/in");
    unsetenv(CONFINEMENT_VARIABLE);
    assert_true(good);
    assert_false(bad);
    assert_false(round_trip);
}

/// The number of the first thing that is not as it should be, or 0.
static int try_from_inside(int rules) {
    if (!landlock_enforce(rules)) return 1;
    if (creat("data/jobs/1/files/new", 0700) < 0 ||
        rename("data/jobs/1/files/new", "data/jobs/1/files/d/new") != 0)
        return 2;
    if (open("data/jobs/2/files/theirs", O_RDONLY) >= 0 || errno != EACCES) return 3;
    if (open("data/jobs/1/files/link", O_RDONLY) >= 0 || errno != EACCES) return 4;
    if (creat("data/jobs/1/beside", 0600) >= 0 || unlink("data/jobs/2/files/theirs") == 0) return 5;
    if (open(text_of("/proc/%d/environ", getppid()), O_RDONLY) >= 0) return 6;
    return symlink("../../2", "data/jobs/1/files/made") == 0 ? 7 : 0;
}

static void the_kernel_alone_keeps_a_job_in(void **state) {
    (void)state;
    if (!landlock_is_available()) skip();
    write_text("data/jobs/2/files/theirs", "");
    shell_expect(0, "mkdir -p data/jobs/1/files/d data/jobs/1/cache && ln -s ../../2/files/theirs "
                    "data/jobs/1/files/link");
    job_folder folder = job_folder_of(&scratch_memory, "data", 1);
    int rules = landlock_rules_for(&scratch_memory, &folder, NULL), status;
    assert_true(rules >= 0);
    pid_t child = fork();
    if (child == 0) _exit(try_from_inside(rules));
    close(rules);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), 0);
}

static void a_confined_job_reads_its_own_models(void **state) {
    (void)state;
    shell_expect(0, "mkdir job && cp $PROJECT/scenes/models/rug.* $PROJECT/scenes/models/room.mtl job");
    write_text("job/d/scene.lua", "scene { duration = 0.02 } model { file = '../rug.obj' }");
    serve("");
    assert_int_equal(cJSON_IsTrue(json_at(get("/v1"), "landlock")), landlock_is_available());
    assert_int_equal(
        json_number_at(await_end(submit("run scene.lua --no-render", "`directory`: `d`")), "exit_status"), 0);
    assert_lacks(output_of(1, "stdout"), "note");
}

static void a_job_is_under_landlock_and_has_none_of_the_servers_secrets(void **state) {
    (void)state;
    setenv("SERVERS_SECRET", "1", true);
    serve("");
    await_loop(submit_scene(ENDLESS));
    const char *job =
        shell("grep -ls '^PPid:.%d$' /proc/[0-9]*/status | xargs dirname | tr -d '\\n'", server.pid).out;
    const char *environment = shell_expect(0, "tr '\\0' ' ' < %s/environ", job).out;
    assert_contains(environment, CONFINEMENT_VARIABLE);
    assert_lacks(environment, "SERVERS_SECRET");
    assert_lacks(shell("ls -l %s/fd", job).out, "rubble.db");
    if (landlock_is_available()) assert_contains(shell_expect(0, "cat %s/status", job).out, "NoNewPrivs:\t1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_test(a_submission_cannot_name_a_place_outside),
        service_test(rubbles_own_checks_keep_a_scene_in),
        service_test(a_models_references_cannot_lead_out),
        service_test(a_link_cannot_lead_out),
        service_test(the_kernel_alone_keeps_a_job_in),
        service_test(a_confined_job_reads_its_own_models),
        service_test(a_job_is_under_landlock_and_has_none_of_the_servers_secrets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
