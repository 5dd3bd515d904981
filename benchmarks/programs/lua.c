// The Lua interpreter runs a script.
#include "common.h"
#include "lauxlib.h"
#include "lualib.h"

int main(int argc, char **argv) {
  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  int status = luaL_dostring(lua, read_input(argc, argv));
  require(status == 0, lua_tostring(lua, -1));
  lua_close(lua);
  return 0;
}
