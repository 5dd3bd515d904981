// The MuJS interpreter runs Duktape's script.
#include "mujs.h"

#include "common.h"

static void print(js_State *js) {
  for (int i = 1; i < js_gettop(js); i++) printf("%s ", js_tostring(js, i));
  putchar('\n');
  js_pushundefined(js);
}

int main(int argc, char **argv) {
  js_State *js = js_newstate(NULL, NULL, 0);
  js_newcfunction(js, print, "print", 0);
  js_setglobal(js, "print");
  require(js_dostring(js, "var Uint8Array = Array;") == 0, "stand in for typed arrays");
  require(js_dostring(js, read_input(argc, argv)) == 0, "run the script");
  js_freestate(js);
  return 0;
}
