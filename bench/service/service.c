#include "bench/service/service.h"

#include <signal.h>

#include "bench/process/signals.h"
#include "bench/service/api/api.h"
#include "bench/service/api/listener.h"
#include "bench/service/base64.h"

static bool serve(pool *memory, const service_def *def, listener socket, const data_folder *data,
                  rbl_error *error) {
    signal(SIGPIPE, SIG_IGN);
    signal_hold ending = signals_hold(); // Also in the threads that start after this.

    queue_def work = {data, def->limits, def->workers, def->with_landlock, def->log};
    api_context context = {def, data, queue_start(memory, &work, error)};
    if (!context.jobs) return false;
    http_server *server = http_start(
        memory, &(http_def){socket.socket, def->limits.request_mb, api_admit, api_answer, &context}, error);
    if (server) {
        def->on_ready(socket.url);
        sigwait(&ending.held, &(int){0});
    }
    queue_stop(context.jobs);
    if (server) http_stop(server);
    return server;
}

bool service_run(pool *memory, const service_def *def, rbl_error *error) {
    listener socket;
    data_folder data;
    if (!http_load(error) || !base64_load(error) ||
        !listener_open(memory, def->listen, def->token, &socket, error) ||
        !data_folder_open(memory, def->data, &def->limits, &data, error))
        return false;
    bool ok = serve(memory, def, socket, &data, error);
    data_folder_close(&data);
    return ok;
}
