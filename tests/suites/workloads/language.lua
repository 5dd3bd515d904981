-- Visits the parts of Lua that lean hardest on the C compiler: numeric conversions, varargs,
-- error handling by longjmp, coroutines, the collector, and the bytecode dumper.

local numbers = {0, 1, -1, 7, -7, 2.5, -2.5, 1e308, 2^53, math.maxinteger, math.mininteger, 1 / 0}
local operators = {"+", "-", "*", "/", "//", "%", "^", "&", "|", "~", "<<", ">>", "<", "<=", "=="}
for _, operator in ipairs(operators) do
  local apply = load("local a, b = ... return a " .. operator .. " b", "=apply")
  for _, a in ipairs(numbers) do
    local row = {}
    for _, b in ipairs(numbers) do
      local _, value = pcall(apply, a, b)
      row[#row + 1] = value ~= value and "nan" or tostring(value)
    end
    print(a, operator, table.concat(row, " "))
  end
end

print(string.format("%5d|%-8.3f|%a|%q|%g|%x", 42, math.pi, 0.1, "a\n\0b", 1e-7, -1))
print(string.unpack("<i3>I8fdz", string.pack("<i3>I8fdz", -5, 1 << 60, 0.5, 1 / 3, "end")))
print(tonumber("0x1.8p3"), tonumber("  12  "), tonumber("zz", 36), math.tointeger(2^31))
print(utf8.len("größe €"), utf8.char(72, 228, 8364, 0x10FFFF), utf8.codepoint("€"))
print(("f(a(b)c) THE (quick) fox"):gsub("%b()", string.upper))
print(os.date("!%Y-%m-%d %H:%M:%S", 1e9), select("#", table.unpack({}, 1, 200)))

print(pcall(string.rep))
print(select(2, pcall(error, {code = 7})).code)
print(xpcall(function() return nil + 1 end, function(message) return (message:gsub(".*:", "")) end))
print((pcall(function() local function deep() return 1 + deep() end return deep() end)))
print(load("x = = 1", "=broken"))

local function permutations(items, count)
  if count <= 1 then return coroutine.yield(table.concat(items)) end
  for i = 1, count do
    items[i], items[count] = items[count], items[i]
    permutations(items, count - 1)
    items[i], items[count] = items[count], items[i]
  end
end
for text in coroutine.wrap(function() permutations({1, 2, 3, 4}, 4) end) do io.write(text, " ") end

do
  local guard <close> = setmetatable({}, {__close = function() print("closed") end})
end
for _, mode in ipairs({"generational", "incremental"}) do
  collectgarbage(mode)
  local weak, finalized = setmetatable({}, {__mode = "v"}), 0
  for i = 1, 20000 do
    weak[i] = setmetatable({}, {__gc = function() finalized = finalized + 1 end})
  end
  collectgarbage()
  collectgarbage()
  print(mode, next(weak), finalized)
end

local dumped = string.dump(function(a, ...) return a * 1.5, ... end, true)
print(#dumped, load(dumped)(4, "five", 6))
math.randomseed(42)
print(math.random(1000), math.random(), math.random(0))
