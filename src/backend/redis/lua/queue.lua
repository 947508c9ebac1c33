-- What every script on a queue shares. It follows version.lua, and no script uses all of it.
-- luacheck: push ignore 211

local COUNTER, STATES, BODIES, IDS_BY_KEY = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
-- Sorted sets of ids by priority and visible time, one for each phase.
local PHASES = { [WAITING] = KEYS[5], [LEASED] = KEYS[6], [LAST] = KEYS[7], [BEHIND] = KEYS[8] }
local GROUPS, SCHEDULES, NEXT_RUNS, RUNS = KEYS[9], KEYS[10], KEYS[11], KEYS[12]
-- This key is never created. While a slot moves, a cluster refuses a script that names a missing key.
-- Without it, a script could start, empty one of its sets, and be stopped half way for using it again.
local ABSENT = KEYS[13]

-- A queue that has never had a priority, a pause, a limit or a schedule spends no command on them.
local has_options = recorded[4]

local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

-- Left to itself, Lua writes a large number with an exponent. Formatting is slow, and the messages
-- of a batch mostly need the same numbers.
local decimals = { [0] = '0', '1', '2' }
local function decimal(number)
  local text = decimals[number] or string.format('%d', number)
  decimals[number] = text
  return text
end

-- Padded, so that ids with equal times sort by number.
local function id_of(number)
  return string.format('%016d', number)
end

-- A score is the visible time, less this for each step of priority. Every time is smaller than it.
local PRIORITY_STEP = 2 ^ 48

local function score_of(priority, time)
  return decimal(time - priority * PRIORITY_STEP)
end

-- The priorities that the queue may have are those from this one down to minus this one.
local function top_priority()
  return has_options and MAX_PRIORITY or 0
end

-- Most messages have these values, and a table of more than eight fields is slower to make.
local PLAIN = { __index = { reason = '', group = '', priority = 0, extra = '' } }

-- A state is "PHASE DUE ATTEMPTS TOKEN,CHANGED " and then its contents. Format 1 had no ",CHANGED".
-- The contents are "KEY_SIZE,REASON_SIZE,GROUP_SIZE,PRIORITY " and then the key, the reason, the group
-- and any fields that later revisions add, which this one must keep. A message that has only a key
-- and a reason has only the first number.
-- Most numbers stay text, since they are only written back, and converting is slow.
local function load(id)
  local state = redis.call('HGET', STATES, id)
  if not state then
    return nil
  end
  local phase, due, attempts, token, changed, contents_start, key_size, sizes, key_start =
    state:match('^(%d) (%d+) (%d+) (%d+),?(%d*) ()(%d+)(%S*) ()')
  local reason_start = key_start + key_size
  local message = setmetatable({
    id = id, phase = tonumber(phase), due = due, attempts = attempts, token = token,
    changed = changed == '' and '0' or changed, contents = state:sub(contents_start),
    key = state:sub(key_start, reason_start - 1),
  }, PLAIN)
  if sizes ~= '' then
    local reason_size, group_size, priority = sizes:match('^,(%d+),(%d+),(%-?%d+)')
    local rest = state:sub(reason_start)
    message.reason, message.group = rest:sub(1, reason_size), rest:sub(reason_size + 1, reason_size + group_size)
    message.priority, message.extra = tonumber(priority), rest:sub(reason_size + group_size + 1)
  elseif reason_start <= #state then
    message.reason = state:sub(reason_start)
  end
  return message
end

local function visible_time(message)
  return tonumber(redis.call('ZSCORE', PHASES[message.phase], message.id)) % PRIORITY_STEP
end

local function load_by_key(key)
  local id = redis.call('HGET', IDS_BY_KEY, key)
  return id and load(id)
end

-- Gives id, score, id, score for the messages of one phase and priority that are visible by a time.
local function visible_by(time, phase, priority, max)
  return redis.call('ZRANGE', PHASES[phase], score_of(priority, 0), score_of(priority, time),
    'BYSCORE', 'LIMIT', '0', decimal(max), 'WITHSCORES')
end

-- The earliest visible time in a phase, or infinity.
local function earliest(phase)
  local time = math.huge
  for priority = -top_priority(), top_priority() do
    local score = visible_by(PRIORITY_STEP - 1, phase, priority, 1)[2]
    time = math.min(time, score and score % PRIORITY_STEP or time)
  end
  return time
end

-- GROUPS holds a group, a zero byte and an id for each message that has a group.
local function first_of_group(group)
  local first = redis.call('ZRANGE', GROUPS, '(' .. group .. '\0', '(' .. group .. '\1', 'BYLEX', 'LIMIT', '0', '1')[1]
  return first and first:sub(#group + 2)
end

-- luacheck: pop

