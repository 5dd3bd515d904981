// SQLite runs a script on a database in memory.
#include "common.h"
#include "sqlite3.h"

static int print_row(void *unused, int count, char **values, char **names) {
  for (int i = 0; i < count; i++)
    printf("%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
  return 0;
}

int main(int argc, char **argv) {
  sqlite3 *database;
  require(sqlite3_open(":memory:", &database) == SQLITE_OK, "open the database");
  int status = sqlite3_exec(database, read_input(argc, argv), print_row, NULL, NULL);
  require(status == SQLITE_OK, sqlite3_errmsg(database));
  return sqlite3_close(database);
}
