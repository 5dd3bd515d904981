-- Calls, tables, floating point, the collector, strings and coroutines.
local seed = 1
local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end
print("fibonacci", fibonacci(28))

local inside = 0
for row = -60, 60 do
  for column = -120, 40 do
    local x, y, steps = 0.0, 0.0, 0
    while steps < 200 and x * x + y * y <= 4 do
      x, y, steps = x * x - y * y + column / 60, 2 * x * y + row / 60, steps + 1
    end
    inside = inside + steps // 200
  end
end
print("mandelbrot", inside)

local Tree = {}
Tree.__index = Tree
function Tree.new(depth)
  return setmetatable(depth > 0 and {Tree.new(depth - 1), Tree.new(depth - 1)} or {}, Tree)
end
function Tree:size() return self[1] and 1 + self[1]:size() + self[2]:size() or 1 end
local nodes = 0
for _ = 1, 20 do nodes = nodes + Tree.new(11):size() end
print("trees", nodes)

local words, counts = {}, {}
for i = 1, 40000 do words[i] = string.format("%c%x", 97 + random(26), random(500)) end
local text = table.concat(words, " ")
for word in text:gmatch("%w+") do counts[word] = (counts[word] or 0) + 1 end
table.sort(words, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
print("words", words[1], counts[words[1]], select(2, text:gsub("(%a)(%d+)", "%2%1")))

local sum = 0
for value in coroutine.wrap(function() for i = 1, 200000 do coroutine.yield(i ~ i << 3) end end) do
  sum = sum + value
end
print("coroutine", sum)
