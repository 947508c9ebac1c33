-- Describes messages.
-- Arguments: "id" ID ROOM, "key" KEY ROOM, or "range" PHASE LAPSED AFTER_TIME AFTER_ID MAX.

-- The body is left out if there is no room for it.
local function describe(message, room)
  local size = redis.call('HSTRLEN', BODIES, message.id)
  local head = message.phase == BEHIND and first_of_group(message.group)
  return {
    { now, tonumber(message.id), message.token, message.phase, visible_time(message), message.due,
      message.changed, message.attempts, size, message.priority },
    head and tonumber(head) or false, message.key, message.group, message.reason,
    size <= room and redis.call('HGET', BODIES, message.id),
  }
end

-- How many members come no later than (score, id). That one may be gone, and very many may share
-- its score, so this searches by halves.
local function rank_after(set, score, id)
  local low, high = redis.call('ZCOUNT', set, '-inf', '(' .. score), redis.call('ZCOUNT', set, '-inf', score)
  while low < high do
    local middle = math.floor((low + high) / 2)
    if tonumber(redis.call('ZRANGE', set, decimal(middle), decimal(middle))[1]) <= id then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

if ARGV[2] ~= 'range' then
  local message = ARGV[2] == 'key' and load_by_key(ARGV[3]) or ARGV[2] == 'id' and load(id_of(ARGV[3]))
  return message and { describe(message, tonumber(ARGV[4])) } or {}
end

local set, is_lapsed, max = PHASES[tonumber(ARGV[3])], ARGV[4] == '1', tonumber(ARGV[7])
local after_time, after_id = math.max(math.min(tonumber(ARGV[5]), PRIORITY_STEP - 1), -1), tonumber(ARGV[6])
if not is_lapsed and after_time <= now then
  after_time, after_id = now, math.huge
end

local found = {}
for priority = -top_priority(), top_priority() do
  local first = rank_after(set, score_of(priority, after_time), after_id)
  local past = redis.call('ZCOUNT', set, '-inf', score_of(priority, is_lapsed and now or PRIORITY_STEP - 1))
  local last = math.min(past, first + max) - 1
  local page = last >= first and redis.call('ZRANGE', set, decimal(first), decimal(last), 'WITHSCORES') or {}
  for index = 1, #page, 2 do
    found[#found + 1] = { id = page[index], time = page[index + 1] % PRIORITY_STEP }
  end
end
table.sort(found, function(a, b)
  return a.time < b.time or (a.time == b.time and tonumber(a.id) < tonumber(b.id))
end)

local rows = {}
for index = 1, math.min(#found, max) do
  rows[index] = describe(load(found[index].id), -1)
end
return rows
