// The chess engine Fairy-Max plays an opening against itself, to a fixed depth.
#undef main  // which the flags rename, for the engine
#include <unistd.h>

#include "common.h"

enum { MOVES = 12 };

int engine_main(int argc, char **argv);

int main(void) {
  FILE *commands = tmpfile(), *replies = tmpfile();
  require(commands && replies, "make temporary files");
  fputs("new\nst 100000\nsd 4\n", commands);
  for (int move = 0; move < MOVES; move++) fputs("go\n", commands);
  fputs("quit\n", commands);
  rewind(commands);

  int output = dup(STDOUT_FILENO);
  dup2(fileno(commands), STDIN_FILENO);
  dup2(fileno(replies), STDOUT_FILENO);
  int status = engine_main(2, (char *[]){"fairymax", "18", NULL});  // 2^18 hash entries
  fflush(stdout);
  dup2(output, STDOUT_FILENO);

  // The other lines tell the time.
  int moves = 0;
  rewind(replies);
  for (char line[256]; fgets(line, sizeof line, replies);)
    if (strncmp(line, "move ", 5) == 0) moves += fputs(line, stdout) >= 0;
  require(status == 0 && moves == MOVES, "play");
  return 0;
}
