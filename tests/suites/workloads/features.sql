-- Visits many parts of SQLite once each, on a database file.
PRAGMA journal_mode = WAL;
PRAGMA foreign_keys = ON;

SELECT 9223372036854775807 + 1, -7 / 2, -7 % 3, 1 << 62, 1e308 * 10, 0.1 + 0.2, round(2.675, 2);
SELECT CAST(1e30 AS INTEGER), CAST('12.5e1x' AS REAL), hex(-1.5), quote(x'00ff'), sqrt(2), ln(10);
SELECT printf('%10.4f|%-6d|%,d|%e|%Q', pi(), 42, 1234567890123, 1.0 / 3, 'it''s');
SELECT datetime(1e9, 'unixepoch', '+1 month', 'weekday 3'), julianday('2000-02-29 12:34:56');
SELECT json_set('{"a":[1,2.5,null]}', '$.a[#]', 'é'), json_extract('{"k":{"n":-3e2}}', '$.k.n');
SELECT upper('abc'), substr('größe', 3, 2), 'abc' GLOB '[a-c]*', unicode('€'), instr('abc', 'c');

CREATE TABLE team(id INTEGER PRIMARY KEY, name TEXT UNIQUE COLLATE NOCASE);
CREATE TABLE score(team REFERENCES team ON DELETE CASCADE, round INT, points REAL CHECK (points >= 0),
                   doubled AS (points * 2), PRIMARY KEY (team, round)) WITHOUT ROWID;
CREATE TABLE log(entry);
CREATE TRIGGER audit AFTER DELETE ON score BEGIN INSERT INTO log VALUES (old.points); END;
INSERT INTO team SELECT value, 'team ' || value FROM generate_series(1, 200);
INSERT INTO score SELECT id, value, id * value * 7919 % 1000 / 8.0 FROM team, generate_series(1, 40);
INSERT INTO team VALUES (0, 'TEAM 7') ON CONFLICT (name) DO UPDATE SET name = 'seven' RETURNING *;
SAVEPOINT attempt;
DELETE FROM team;
ROLLBACK TO attempt;
RELEASE attempt;
DELETE FROM team WHERE id % 3 = 0;
ALTER TABLE log RENAME COLUMN entry TO points;
ANALYZE;
SELECT count(*), total(points) FROM log;
SELECT name, round, rank() OVER (ORDER BY points), avg(doubled) OVER (ORDER BY team, round ROWS 3 PRECEDING)
  FROM score JOIN team ON team = id WHERE round IN (5, 17) ORDER BY 3, 1, 2 LIMIT 25;
SELECT id FROM team EXCEPT SELECT team FROM score WHERE points > 120 ORDER BY 1 DESC LIMIT 10;
EXPLAIN QUERY PLAN SELECT * FROM score LEFT JOIN team ON team = id WHERE team BETWEEN 3 AND 9;

CREATE VIRTUAL TABLE words USING fts5(body);
INSERT INTO words SELECT name || ' scored ' || points FROM score JOIN team ON team = id;
SELECT body, round(rank, 6) FROM words WHERE words MATCH 'seven AND 1*' ORDER BY rank, body LIMIT 5;
CREATE VIRTUAL TABLE boxes USING rtree(id, left_x, right_x);
INSERT INTO boxes SELECT team * 100 + round, points, points + round FROM score;
SELECT count(*) FROM boxes WHERE left_x > 30.5 AND right_x < 70;

VACUUM;
PRAGMA integrity_check;
.sha3sum
