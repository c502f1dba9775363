#include "bench/service/store/schema.h"

#include <stddef.h>

const char *const schema_migrations[] = {
    "CREATE TABLE jobs ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  key TEXT UNIQUE,"
    "  view_key TEXT NOT NULL UNIQUE,"
    "  command TEXT NOT NULL,"
    "  request TEXT NOT NULL," // JSON: a job_request.
    "  state TEXT NOT NULL DEFAULT 'queued',"
    "  attempt INTEGER NOT NULL DEFAULT 0,"
    "  crashes INTEGER NOT NULL DEFAULT 0," // Of the server, while it ran.
    "  bytes INTEGER NOT NULL,"             // Of its submission until it ends, and then of its folder.
    "  submitted TEXT NOT NULL, started TEXT, ended TEXT,"
    "  exit_status INTEGER, message TEXT, summary TEXT, report TEXT);"
    "CREATE INDEX jobs_by_state ON jobs (state, id, bytes);"

    // Only of the jobs that have not ended.
    "CREATE TABLE submissions (job INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE, body TEXT NOT "
    "NULL);"

    "CREATE TABLE removed_files ("
    "  job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE, path TEXT NOT NULL,"
    "  PRIMARY KEY (job, path)) WITHOUT ROWID;"

    "CREATE TABLE series ("
    "  id INTEGER PRIMARY KEY,"
    "  project TEXT NOT NULL, branch TEXT NOT NULL, scene TEXT NOT NULL, preset TEXT NOT NULL,"
    "  variant TEXT NOT NULL, options TEXT NOT NULL,"
    "  last_job INTEGER NOT NULL,"
    "  reference TEXT," // JSON: a bench_record of its last result that has runs, to judge the next by.
    "  UNIQUE (project, branch, scene, preset, variant, options));"

    // A job's points outlast it.
    "CREATE TABLE points ("
    "  series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE, metric TEXT NOT NULL, job INTEGER NOT "
    "NULL,"
    "  revision TEXT NOT NULL, label TEXT NOT NULL, time TEXT NOT NULL, runs INTEGER NOT NULL,"
    "  value REAL, low REAL, high REAL, verdict TEXT NOT NULL, ratio REAL, remark TEXT, outcome INTEGER,"
    "  PRIMARY KEY (series, metric, job)) WITHOUT ROWID;",

    // Version 2: a point says what decided its verdict, and a series has anchors.
    "ALTER TABLE points ADD COLUMN span TEXT;"
    "ALTER TABLE points ADD COLUMN old_value REAL;"
    "ALTER TABLE points ADD COLUMN new_value REAL;"
    "ALTER TABLE points ADD COLUMN since_job INTEGER;"
    "ALTER TABLE points ADD COLUMN since_revision TEXT;"
    "ALTER TABLE points ADD COLUMN creep INTEGER;"
    "ALTER TABLE points ADD COLUMN decides_job INTEGER;" // Set for one point of each job.
    "CREATE INDEX deciding_points ON points (job) WHERE decides_job;"
    "ALTER TABLE series ADD COLUMN reference_job INTEGER;"
    "ALTER TABLE series ADD COLUMN reference_revision TEXT;"
    "CREATE TABLE anchors ("
    "  series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE, metric TEXT NOT NULL,"
    "  job INTEGER NOT NULL, revision TEXT NOT NULL,"
    "  record TEXT NOT NULL," // JSON: a bench_record, to find a creep by.
    "  PRIMARY KEY (series, metric));"

    "UPDATE series SET (reference_job, reference_revision) = (SELECT job, revision FROM points"
    "  WHERE points.series = series.id AND metric = 'mean' AND runs ORDER BY job DESC LIMIT 1);"
    "INSERT INTO anchors SELECT id, metric, job, revision, reference"
    "  FROM series JOIN points ON points.series = series.id AND job = reference_job;"
    "UPDATE points SET new_value = value, (old_value, since_job, since_revision) = ("
    "  SELECT value, job, revision FROM points AS last"
    "  WHERE last.series = points.series AND last.metric = points.metric AND last.job < points.job"
    "  AND last.runs ORDER BY last.job DESC LIMIT 1);"
    // Version 1 decided by a ratio that was not quite that of the two values.
    "UPDATE points SET old_value = value / ratio WHERE ratio > 0;"

    // Version 1 told of a slower span only in the remark, and kept no figure of it.
    "UPDATE points SET verdict = 'slower', ratio = 0, old_value = 0, new_value = 0,"
    "  span = substr(remark, instr(remark, 'slower in the span ''') + length('slower in the span '''))"
    "  WHERE verdict NOT IN ('slower', 'broken') AND instr(remark, 'slower in the span ''');"
    "UPDATE points SET span = substr(span, 1, instr(span || ';', ''';') - 1) WHERE span IS NOT NULL;"

    "UPDATE points SET decides_job = 1 WHERE (series, metric, job) IN (SELECT series, metric, job FROM ("
    "  SELECT series, metric, job, row_number() OVER (PARTITION BY job ORDER BY"
    "    verdict IN ('slower', 'broken') DESC, metric = 'mean' DESC,"
    "    instr('broken slower inconclusive faster unchanged new', verdict), iif(verdict = 'faster', ratio, "
    "-ratio)) AS "
    "place"
    "  FROM points WHERE metric IN ('mean', 'work')) WHERE place = 1);",

    NULL,
};
