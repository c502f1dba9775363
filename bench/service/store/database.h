/// An SQLite database that many threads use, each in a transaction of its own.
///
/// A reader never waits for the writer. After a statement fails, the others of its transaction do nothing and
/// give no rows, so only transaction_end needs checking.
#pragma once

#include <stdint.h>

#include "reports/io/pool.h"
#include "rubble/error.h"

typedef struct database database;

/// `migrations` ends with NULL. Each is the SQL that leads from the schema version that is its index to the
/// next. Those that the file lacks are applied, all or none. A newer file is refused, and left as it is.
database *database_open(const char *path, const char *const *migrations, rbl_error *error);
void database_close(database *self);

/// Commits a write that changes nothing. The error is the file's path, a colon and the cause.
bool database_check(database *self, pool *memory, rbl_error *error);

typedef enum { TO_READ, TO_WRITE } transaction_kind;

typedef struct {
    pool *memory; ///< For the text that it reads.
    database *owner;
    struct sqlite3 *connection;
    transaction_kind kind;
    rbl_error error;
} transaction;

transaction transaction_begin(database *owner, pool *memory, transaction_kind kind);

/// Commits, which puts what was written on the disk. If anything failed, nothing is written.
bool transaction_end(transaction *self, rbl_error *error);

typedef struct {
    enum { SQL_END, SQL_TEXT, SQL_WHOLE, SQL_REAL } type;
    const char *text; ///< NULL is SQL's NULL.
    int64_t whole;
    double real;
} sql_value;

static inline sql_value sql_text(const char *text) { return (sql_value){SQL_TEXT, .text = text}; }
static inline sql_value sql_whole(uint64_t whole) { return (sql_value){SQL_WHOLE, .whole = (int64_t)whole}; }
static inline sql_value sql_real(double real) { return (sql_value){SQL_REAL, .real = real}; }

/// The values of a statement's parameters.
#define SQL_VALUES(...) ((const sql_value[]){__VA_ARGS__, {.type = SQL_END}})

typedef struct {
    transaction *within;
    struct sqlite3_stmt *statement;
} sql_rows;

/// `sql` is one statement, and holds no user's text. `values` may be NULL. Their text must last until the
/// last row has been read.
sql_rows sql_query(transaction *within, const char *sql, const sql_value *values);
bool sql_next(sql_rows *rows);

/// Runs a statement to its end. Gives the first column of its first row, or 0 if it has none.
uint64_t sql_run(transaction *within, const char *sql, const sql_value *values);

/// Columns of the row that sql_next moved to, by name. NULL is "" or 0.
char *sql_text_at(const sql_rows *row, const char *column);
uint64_t sql_whole_at(const sql_rows *row, const char *column);
double sql_real_at(const sql_rows *row, const char *column);

/// The index of a column's text in `names`, which ends with NULL. Any other text fails the transaction.
int sql_choice_at(const sql_rows *row, const char *column, const char *const *names);
