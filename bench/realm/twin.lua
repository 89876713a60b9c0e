-- The weekly systems of samples/realm, on FFI arrays: twin.lua WORLD WEEKS
-- Prints each week's milliseconds, then the result. Numbers count 0.00001, as bsm's do, and are exact in a double.

local ffi = require("ffi")
local floor, ceil, min, max, ONE = math.floor, math.ceil, math.min, math.max, 100000
local world = assert(io.open(arg[1]))
local function take() return world:read("*n") end
local function numbers(count) return ffi.new("double[?]", count + 1) end
local function links(count) return ffi.new("int32_t[?]", count + 1) end

local GOODS, JOBS, METHODS, MARKETS = take(), take(), take(), take()
local COUNTRIES, PROVINCES, BUILDINGS, POPS = take(), take(), take(), take()
-- A keyed cell is at row * stride + key. Key 0 stands for none.
local G, J = GOODS + 1, JOBS + 1

local base_price, subsistence, need = numbers(GOODS), numbers(JOBS), numbers(J * G)
local method_job, input, output = links(METHODS), links(METHODS), links(METHODS)
local workers, uses, makes = numbers(METHODS), numbers(METHODS), numbers(METHODS)
local price, supply, orders = numbers((MARKETS + 1) * G), numbers((MARKETS + 1) * G), numbers((MARKETS + 1) * G)
local buyers, living_cost = numbers((MARKETS + 1) * J), numbers((MARKETS + 1) * J)
local gold, market, lawful_rate, contagion = numbers(COUNTRIES), links(COUNTRIES), numbers(COUNTRIES), numbers(COUNTRIES)
local owner, first_neighbor, neighbor = links(PROVINCES), links(PROVINCES + 1), links(4 * PROVINCES)
local distance, tax_rate, exposure, plague = numbers(PROVINCES), numbers(PROVINCES), numbers(PROVINCES), numbers(PROVINCES)
local output_bonus, isolation = numbers(PROVINCES), numbers(PROVINCES)
local households, posts = numbers((PROVINCES + 1) * J), numbers((PROVINCES + 1) * J)
local payroll, wage = numbers((PROVINCES + 1) * J), numbers((PROVINCES + 1) * J)
local site, method, level, profit = links(BUILDINGS), links(BUILDINGS), numbers(BUILDINGS), numbers(BUILDINGS)
local location, job, size, savings, comfort = links(POPS), links(POPS), numbers(POPS), numbers(POPS), numbers(POPS)

for g = 1, GOODS do base_price[g] = take() end
for j = 1, JOBS do
  subsistence[j] = take()
  for g = 1, GOODS do need[j * G + g] = take() end
end
for m = 1, METHODS do method_job[m], workers[m], input[m], uses[m], output[m], makes[m] = take(), take(), take(), take(), take(), take() end
for m = 1, MARKETS do
  for g = 1, GOODS do price[m * G + g] = ONE end
end
for c = 1, COUNTRIES do gold[c], market[c], lawful_rate[c], contagion[c] = take(), take(), take(), take() end
for p = 1, PROVINCES do
  owner[p], plague[p] = take(), take()
  first_neighbor[p + 1] = first_neighbor[p] + take()
  for n = first_neighbor[p], first_neighbor[p + 1] - 1 do neighbor[n] = take() end
end
for b = 1, BUILDINGS do site[b], method[b], level[b] = take(), take(), take() end
for g = 1, POPS do location[g], job[g], size[g] = take(), take(), take() end

local function open_books()
  for _, cells in ipairs({ supply, orders, buyers, households, posts, payroll }) do ffi.fill(cells, ffi.sizeof(cells)) end
  for p = 1, PROVINCES do tax_rate[p] = floor(lawful_rate[owner[p]] * ONE / (distance[p] * 10000 + ONE)) end
end

local function count()
  for g = 1, POPS do
    local at = location[g] * J + job[g]
    households[at] = households[at] + size[g]
  end
  for b = 1, BUILDINGS do
    local at = site[b] * J + method_job[method[b]]
    posts[at] = posts[at] + level[b] * workers[method[b]]
  end
end

local function produce()
  for b = 1, BUILDINGS do
    local p, m = site[b], method[b]
    local at, prices = p * J + method_job[m], market[owner[p]] * G
    local levels = min(floor(households[at] * ONE / posts[at]), ONE) * level[b]
    levels = floor(levels * max(ONE + output_bonus[p] - plague[p], 0) / ONE)
    local made, used = prices + output[m], prices + input[m]
    local earned = (floor(makes[m] * price[made] / ONE) - floor(uses[m] * price[used] / ONE)) * levels / ONE
    profit[b] = earned < 0 and ceil(earned) or floor(earned)
    payroll[at] = payroll[at] + max(profit[b], 0)
    supply[made] = supply[made] + floor(makes[m] * levels / ONE)
    orders[used] = orders[used] + floor(uses[m] * levels / ONE)
  end
end

local function set_wages()
  for p = 1, PROVINCES do
    for j = 1, JOBS do
      local at, in_market = p * J + j, market[owner[p]] * J + j
      wage[at] = (households[at] > 0 and floor(payroll[at] / households[at]) or 0) + subsistence[j]
      buyers[in_market] = buyers[in_market] + households[at]
    end
  end
end

local function set_prices()
  for m = 1, MARKETS do
    for g = 1, GOODS do
      local at = m * G + g
      local demand = orders[at]
      for j = 1, JOBS do demand = demand + need[j * G + g] * buyers[m * J + j] end
      local scarcity = min(max(floor(demand * ONE / max(supply[at], ONE)), 25000), 2 * ONE)
      price[at] = floor((price[at] * 3 + floor(scarcity * base_price[g] / ONE)) / 4)
    end
    for j = 1, JOBS do
      local basket = 0
      for g = 1, GOODS do basket = basket + floor(need[j * G + g] * price[m * G + g] / ONE) end
      living_cost[m * J + j] = basket
    end
  end
end

local function live()
  for g = 1, POPS do
    local p, j = location[g], job[g]
    local c, earned = owner[p], wage[p * J + j]
    local tax = floor(earned * tax_rate[p] / ONE)
    local pay, cost = earned - tax, living_cost[market[c] * J + j]
    gold[c] = gold[c] + tax * size[g]
    savings[g] = max((pay - cost) * size[g] + savings[g], 0)
    comfort[g] = floor(pay * ONE / cost)
  end
end

local function spread_plague()
  for p = 1, PROVINCES do
    local around = 0
    for n = first_neighbor[p], first_neighbor[p + 1] - 1 do around = around + plague[neighbor[n]] end
    exposure[p] = floor(floor(around * contagion[owner[p]] / ONE) * (ONE - isolation[p]) / ONE)
  end
  for p = 1, PROVINCES do plague[p] = min(floor((plague[p] + exposure[p]) * 60000 / ONE), ONE) end
end

for _ = 1, tonumber(arg[2]) do
  local start = os.clock()
  for _, system in ipairs({ open_books, count, produce, set_wages, set_prices, live, spread_plague }) do system() end
  print((os.clock() - start) * 1000)
end

local result = 0
for c = 1, COUNTRIES do result = result + gold[c] end
for p = 1, PROVINCES do result = result + plague[p] end
for g = 1, POPS do result = result + savings[g] + comfort[g] end
print(string.format("%.0f", result))
