/// The tables of the service's database.
#pragma once

/// For database_open. A released entry never changes: a change to the tables is a further entry.
extern const char *const schema_migrations[];
