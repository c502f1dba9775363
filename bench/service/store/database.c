#include "bench/service/store/database.h"

#include <assert.h>
#include <pthread.h>
#include <sqlite3.h>
#include <string.h>

#include "render-headless/loader/library.h"

// clang-format off
#define SQLITE_FUNCTIONS(X) \
    X(sqlite3_open_v2) X(sqlite3_close) X(sqlite3_exec) X(sqlite3_errmsg) X(sqlite3_busy_timeout) \
    X(sqlite3_prepare_v2) X(sqlite3_step) X(sqlite3_finalize) X(sqlite3_reset) X(sqlite3_sql) \
    X(sqlite3_stmt_busy) X(sqlite3_next_stmt) X(sqlite3_bind_text) X(sqlite3_bind_int64) \
    X(sqlite3_bind_double) X(sqlite3_column_count) X(sqlite3_column_name) X(sqlite3_column_text) \
    X(sqlite3_column_int64) X(sqlite3_column_double)
// clang-format on

static struct { SQLITE_FUNCTIONS(LIBRARY_POINTER) } lib;

#define SYMBOL(function) LIBRARY_SYMBOL(lib, function)
static const library_symbol symbols[] = {SQLITE_FUNCTIONS(SYMBOL){0}};

enum {
    APPLICATION_ID = 0x52424c53, ///< "RBLS", in the file's header.
    BUSY_TIMEOUT_MS = 10000,     ///< For other programs, such as a backup.
    MOST_IDLE_READERS = 32,
};

struct database {
    pool memory;
    const char *path;
    pthread_mutex_t writing; ///< Held by the transaction that has `writer`.
    sqlite3 *writer;
    pthread_mutex_t lending; ///< Guards what follows.
    sqlite3 *idle[MOST_IDLE_READERS];
    size_t idle_count;
};

static void check(transaction *self, int status) {
    if (status == SQLITE_OK || self->error.status) return;
    rbl_fail(&self->error, status == SQLITE_NOTADB ? RBL_BAD_INPUT : RBL_FAULT, "%s: %s", self->owner->path,
             lib.sqlite3_errmsg(self->connection));
}

static void run_script(transaction *self, const char *sql) {
    if (!self->error.status) check(self, lib.sqlite3_exec(self->connection, sql, NULL, NULL, NULL));
}

static void connect_to_file(transaction *self) {
    int flags = self->kind == TO_WRITE ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    check(self, lib.sqlite3_open_v2(self->owner->path, &self->connection, flags | SQLITE_OPEN_NOMUTEX, NULL));
    if (!self->error.status) lib.sqlite3_busy_timeout(self->connection, BUSY_TIMEOUT_MS);
}

static void disconnect(sqlite3 *connection) {
    for (sqlite3_stmt *kept; connection && (kept = lib.sqlite3_next_stmt(connection, NULL));)
        lib.sqlite3_finalize(kept);
    lib.sqlite3_close(connection);
}

transaction transaction_begin(database *owner, pool *memory, transaction_kind kind) {
    transaction self = {.memory = memory, .owner = owner, .kind = kind};
    if (kind == TO_WRITE) {
        pthread_mutex_lock(&owner->writing);
        self.connection = owner->writer;
    } else {
        pthread_mutex_lock(&owner->lending);
        if (owner->idle_count) self.connection = owner->idle[--owner->idle_count];
        pthread_mutex_unlock(&owner->lending);
        if (!self.connection) connect_to_file(&self);
    }
    sql_run(&self, kind == TO_WRITE ? "BEGIN IMMEDIATE" : "BEGIN", NULL);
    return self;
}

static void give_back_reader(const transaction *self) {
    database *owner = self->owner;
    pthread_mutex_lock(&owner->lending);
    bool is_kept = !self->error.status && owner->idle_count < MOST_IDLE_READERS;
    if (is_kept) owner->idle[owner->idle_count++] = self->connection;
    pthread_mutex_unlock(&owner->lending);
    if (!is_kept) disconnect(self->connection);
}

bool transaction_end(transaction *self, rbl_error *error) {
    for (sqlite3_stmt *each = NULL;
         self->connection && (each = lib.sqlite3_next_stmt(self->connection, each));)
        lib.sqlite3_reset(each);
    sql_run(self, "COMMIT", NULL);
    if (self->error.status && self->connection)
        lib.sqlite3_exec(self->connection, "ROLLBACK", NULL, NULL, NULL);
    if (self->kind == TO_WRITE)
        pthread_mutex_unlock(&self->owner->writing);
    else
        give_back_reader(self);
    return !self->error.status || rbl_fail(error, self->error.status, "%s", self->error.message);
}

static int bind_value(sqlite3_stmt *statement, int parameter, const sql_value *value) {
    if (value->type == SQL_TEXT)
        return lib.sqlite3_bind_text(statement, parameter, value->text, -1, SQLITE_STATIC);
    if (value->type == SQL_WHOLE) return lib.sqlite3_bind_int64(statement, parameter, value->whole);
    return lib.sqlite3_bind_double(statement, parameter, value->real);
}

/// Compiling a statement takes far longer than running it, so a connection keeps those that it has seen.
static sqlite3_stmt *prepare(transaction *within, const char *sql) {
    sqlite3_stmt *statement = NULL;
    while ((statement = lib.sqlite3_next_stmt(within->connection, statement)))
        if (!lib.sqlite3_stmt_busy(statement) && strcmp(lib.sqlite3_sql(statement), sql) == 0)
            return statement;
    check(within, lib.sqlite3_prepare_v2(within->connection, sql, -1, &statement, NULL));
    return statement;
}

sql_rows sql_query(transaction *within, const char *sql, const sql_value *values) {
    sql_rows rows = {within, within->error.status ? NULL : prepare(within, sql)};
    for (int i = 0; !within->error.status && values && values[i].type != SQL_END; i++)
        check(within, bind_value(rows.statement, i + 1, &values[i]));
    return rows;
}

bool sql_next(sql_rows *rows) {
    if (rows->within->error.status || !rows->statement) return false;
    int status = lib.sqlite3_step(rows->statement);
    if (status == SQLITE_ROW) return true;
    if (status != SQLITE_DONE) check(rows->within, status);
    lib.sqlite3_reset(rows->statement);
    rows->statement = NULL;
    return false;
}

uint64_t sql_run(transaction *within, const char *sql, const sql_value *values) {
    sql_rows rows = sql_query(within, sql, values);
    uint64_t first = sql_next(&rows) ? (uint64_t)lib.sqlite3_column_int64(rows.statement, 0) : 0;
    while (sql_next(&rows)) continue;
    return first;
}

static int index_of(const sql_rows *row, const char *column) {
    for (int i = 0; i < lib.sqlite3_column_count(row->statement); i++)
        if (strcmp(lib.sqlite3_column_name(row->statement, i), column) == 0) return i;
    assert(false && "the statement has no such column");
    return -1;
}

char *sql_text_at(const sql_rows *row, const char *column) {
    const unsigned char *text = lib.sqlite3_column_text(row->statement, index_of(row, column));
    return pool_copy(row->within->memory, text ? (const char *)text : "");
}

uint64_t sql_whole_at(const sql_rows *row, const char *column) {
    return (uint64_t)lib.sqlite3_column_int64(row->statement, index_of(row, column));
}

double sql_real_at(const sql_rows *row, const char *column) {
    return lib.sqlite3_column_double(row->statement, index_of(row, column));
}

int sql_choice_at(const sql_rows *row, const char *column, const char *const *names) {
    rbl_error error;
    int choice = rbl_choose(names, column, sql_text_at(row, column), &error);
    if (choice >= 0) return choice;
    rbl_fail(&row->within->error, RBL_FAULT, "%s: %s", row->within->owner->path, error.message);
    return 0;
}

/// Gives the file's schema version, which is 0 for a new one.
static uint64_t check_version(transaction *self, uint64_t newest) {
    const char *path = self->owner->path;
    uint64_t version = sql_run(self, "PRAGMA user_version", NULL);
    bool is_foreign = sql_run(self, "PRAGMA application_id", NULL) != APPLICATION_ID &&
                      sql_run(self, "SELECT count(*) FROM sqlite_master", NULL);
    if (is_foreign)
        rbl_fail(&self->error, RBL_BAD_INPUT, "%s is another program's database", path);
    else if (version > newest)
        rbl_fail(
            &self->error, RBL_BAD_INPUT,
            "%s is from a newer rubble: its schema version is %ju, and this one knows up to %ju. Upgrade "
            "rubble, or choose another --data",
            path, (uintmax_t)version, (uintmax_t)newest);
    return version;
}

static bool migrate(database *self, const char *const *migrations, uint64_t version, rbl_error *error) {
    if (!migrations[version]) return true;
    transaction change = transaction_begin(self, &self->memory, TO_WRITE);
    while (migrations[version]) run_script(&change, migrations[version++]);
    run_script(&change, pool_format(&self->memory, "PRAGMA application_id = %d; PRAGMA user_version = %ju",
                                    APPLICATION_ID, (uintmax_t)version));
    return transaction_end(&change, error);
}

database *database_open(const char *path, const char *const *migrations, rbl_error *error) {
    if (!library_load(&library_sqlite, symbols, error)) return NULL;
    pool memory = {0};
    database *self = pool_take(&memory, sizeof *self);
    *self = (database){memory, .writing = PTHREAD_MUTEX_INITIALIZER, .lending = PTHREAD_MUTEX_INITIALIZER};
    self->path = pool_copy(&self->memory, path);

    uint64_t newest = 0;
    while (migrations[newest]) newest++;
    transaction setup = {.memory = &self->memory, .owner = self, .kind = TO_WRITE};
    connect_to_file(&setup);
    self->writer = setup.connection;
    uint64_t version = check_version(&setup, newest);
    run_script(&setup, "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                       "PRAGMA journal_size_limit = 8000000; PRAGMA foreign_keys = ON");
    if (setup.error.status)
        *error = setup.error;
    else if (migrate(self, migrations, version, error))
        return self;
    database_close(self);
    return NULL;
}

bool database_check(database *self, pool *memory, rbl_error *error) {
    transaction change = transaction_begin(self, memory, TO_WRITE);
    run_script(&change, pool_format(memory, "PRAGMA application_id = %d", APPLICATION_ID));
    return transaction_end(&change, error);
}

void database_close(database *self) {
    if (!self) return;
    while (self->idle_count) disconnect(self->idle[--self->idle_count]);
    disconnect(self->writer);
    pool memory = self->memory;
    pool_free(&memory);
}
