-- The workloads in Lua: peer.lua WORKLOAD COUNTRIES PROVINCES GROUPS DAYS [ffi]
-- Prints each day's milliseconds, then the result. Numbers count 0.00001, as bsm's do, and are exact in a double.

local workload, C, P, N, days = arg[1], tonumber(arg[2]), tonumber(arg[3]), tonumber(arg[4]), tonumber(arg[5])
local floor, min, max, ONE = math.floor, math.min, math.max, 100000
local FARMER, WORKER, CLERK = 0, 1, 2

-- FFI arrays are quickest under the JIT, and tables in an interpreter.
local function column(type, rows)
  if arg[6] then return require("ffi").new(type .. "[?]", rows + 1) end
  local cells = {}
  for row = 1, rows do cells[row] = 0 end
  return cells
end

local state = 1
local function below(count)
  state = state * 48271 % 2147483647
  return state % count
end

local tax_rate, at_war, capital, output = column("double", C), column("uint8_t", C), column("int32_t", C), column("double", C)
local dev, wage, stock = column("double", P), column("double", P), column("double", P)
local owner, destination, first_group = column("int32_t", P), column("int32_t", P), column("int32_t", 3 * P)
local size, wealth, literacy, income = column("double", N), column("double", N), column("double", N), column("double", N)
local job, location, seeking = column("uint8_t", N), column("int32_t", N), column("uint8_t", N)
local carry = 0

for c = 1, C do
  tax_rate[c] = below(50) * 1000
  at_war[c] = below(4) == 0 and 1 or 0
  capital[c] = below(P) + 1
end
for p = 1, P do
  dev[p] = (below(10) + 1) * ONE
  wage[p] = (below(400) + 100) * 1000
  owner[p] = below(C) + 1
  destination[p] = below(P) + 1
end
for g = 1, N do
  size[g] = (below(1000) + 1) * ONE
  wealth[g] = below(10000) * 1000
  literacy[g] = below(100) * 1000
  job[g] = g <= 3 * P and (g - 1) % 3 or below(3)
  location[g] = g <= 3 * P and floor((g - 1) / 3) + 1 or below(P) + 1
  if g <= 3 * P then first_group[g] = g end
end

local run = {}

function run.formula()
  for g = 1, N do
    local p = location[g]
    local c, j = owner[p], job[g]
    local x = floor(size[g] * wage[p] / ONE)
    if j == WORKER then x = floor(x * 120000 / ONE)
    elseif j == CLERK then x = floor(x * 150000 / ONE) + literacy[g] end
    -- A negative number ends as 0, so it does not matter which way it is cut.
    x = x - floor(dev[p] * tax_rate[c] / ONE) * 20
    if at_war[c] == 1 then x = floor(x * 80000 / ONE) end
    if wealth[g] > 50 * ONE then x = floor(x * ONE / (literacy[g] + ONE)) end
    income[g] = min(max(x, 0), 4000 * ONE)
  end
end

function run.condition()
  for g = 1, N do
    local result = 0
    if size[g] > 100 * ONE and literacy[g] > 20000 and (job[g] == WORKER or wealth[g] < 30 * ONE) then
      local p = location[g]
      local c = owner[p]
      if dev[p] > 3 * ONE and at_war[c] == 0 and tax_rate[c] < 40000 and p ~= capital[c] then result = 1 end
    end
    seeking[g] = result
  end
end

function run.sums()
  for p = 1, P do stock[p] = 0 end
  for g = 1, N do
    local p = location[g]
    stock[p] = stock[p] + size[g]
  end
  for c = 1, C do output[c] = 0 end
  for g = 1, N do
    if job[g] == FARMER then
      local c = owner[location[g]]
      output[c] = output[c] + floor(size[g] * literacy[g] / ONE)
    end
  end
end

function run.event()
  for g = 1, N do
    if job[g] ~= CLERK and literacy[g] > 50000 and wealth[g] < 2 * ONE and size[g] > 800 * ONE then
      local c = owner[location[g]]
      if at_war[c] == 1 then
        income[g] = income[g] + ONE
        output[c] = output[c] + ONE
      end
    end
  end
end

local movers, amounts = column("int32_t", N), column("double", N)

function run.migration()
  local count = 0
  for g = 1, N do
    local p = location[g]
    if literacy[g] > 60000 and wage[destination[p]] > wage[p] + 117000 and size[g] >= 20 * ONE then
      count = count + 1
      movers[count], amounts[count] = g, floor(size[g] / (20 * ONE))
    end
  end
  for m = 1, count do
    local g, people = movers[m], amounts[m]
    local target = first_group[3 * destination[location[g]] - 2 + job[g]]
    local share = floor(wealth[g] * people / (size[g] / ONE))
    size[g], wealth[g] = size[g] - people * ONE, wealth[g] - share
    size[target], wealth[target] = size[target] + people * ONE, wealth[target] + share
  end
end

function run.carry()
  local x = carry
  for g = 1, N do
    x = floor(x * 50000 / ONE) + wealth[g]
    if job[g] == FARMER then x = x + literacy[g] end
    income[g] = x
  end
  carry = x
end

function run.market()
  for g = 1, N do
    local p = location[g]
    local left = stock[p]
    if left > wealth[g] then
      income[g] = income[g] + floor(left * 10000 / ONE)
      stock[p] = left - wealth[g]
    else
      stock[p] = left + floor(size[g] * 25000 / ONE)
    end
  end
end

function run.heavy()
  for g = 1, N do
    local square = size[g]
    local x = square
    for _ = 1, 12 do x = floor((floor(square * ONE / x) + x) * 50000 / ONE) end
    income[g] = x
  end
end

function run.brackets()
  for g = 1, N do
    local c, due = owner[location[g]], 0
    if wealth[g] > 60 * ONE then due = floor((wealth[g] - 60 * ONE) * 40000 / ONE) + 8 * ONE
    elseif wealth[g] > 20 * ONE then due = floor((wealth[g] - 20 * ONE) * 20000 / ONE) end
    due = floor(floor(due * tax_rate[c] / ONE) * size[g] / ONE)
    due = floor((due + ONE / 2) / ONE) * ONE
    income[g] = due % (12 * ONE)
    output[c] = output[c] + due
  end
end

local richest = column("double", P)

function run.patron()
  for p = 1, P do richest[p] = -1 end
  for g = 1, N do
    local p = location[g]
    if job[g] ~= FARMER and wealth[g] > richest[p] then richest[p], stock[p] = wealth[g], size[g] end
  end
end

function run.relief()
  for g = 1, N do
    local c = owner[location[g]]
    if wealth[g] < 25 * ONE and output[c] > 40 * ONE then
      income[g], output[c] = income[g] + 40 * ONE, output[c] - 40 * ONE
    else
      output[c] = output[c] + floor(wealth[g] * tax_rate[c] / ONE)
    end
  end
end

for _ = 1, days do
  local start = os.clock()
  run[workload]()
  print((os.clock() - start) * 1000)
end

local result = carry
for c = 1, C do result = result + output[c] end
for p = 1, P do result = result + stock[p] end
for g = 1, N do result = result + income[g] + floor((size[g] + wealth[g]) * literacy[g] / ONE) + seeking[g] * ONE end
print(string.format("%.0f", result))
