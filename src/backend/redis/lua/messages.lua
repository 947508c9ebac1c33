-- The first part of the script that applies a batch: reading its arguments, and storing messages.
-- Arguments: the queue's name, a new token, the numbers of sends and of new ids, whether an older
-- queue may be upgraded, and then each action's name and arguments.

local now_text, new_token = decimal(now), ARGV[3]
local position, last_id = 6, 0
-- The earliest time at which something that this batch has changed can be claimed.
local soonest = math.huge
local actions = {}

local function argument()
  position = position + 1
  return ARGV[position]
end

-- "+N" counts from now.
local function time_argument()
  local text = argument()
  return tonumber(text) + (text:sub(1, 1) == '+' and now or 0)
end

local function note_options()
  if not has_options then
    has_options = redis.call('HSET', COUNTER, 'has_options', '1')
  end
end

local function contents_of(message)
  local sizes = decimal(#message.key)
  if message.group ~= '' or message.priority ~= 0 or message.extra ~= '' then
    sizes = table.concat({ sizes, decimal(#message.reason), decimal(#message.group), decimal(message.priority) }, ',')
  end
  return sizes .. ' ' .. message.key .. message.reason .. message.group .. message.extra
end

local function save(message, phase, visible)
  if message.phase and message.phase ~= phase then
    redis.call('ZREM', PHASES[message.phase], message.id)
  end
  redis.call('ZADD', PHASES[phase], score_of(message.priority, visible), message.id)
  redis.call('HSET', STATES, message.id, decimal(phase) .. ' ' .. message.due .. ' ' .. message.attempts .. ' '
    .. message.token .. ',' .. message.changed .. ' ' .. message.contents)
  if phase == WAITING or phase == LEASED then
    soonest = math.min(soonest, visible)
  end
end

-- RUNS holds the keys that could be those of a schedule's runs, so that they can be found by their start.
local function is_like_run(key)
  return #key > RUN_TIME_SIZE and key:sub(-RUN_TIME_SIZE - 1, -RUN_TIME_SIZE - 1) == '@'
end

local function insert(key, body, due, group, priority, extra)
  last_id = last_id + 1
  local id, phase = id_of(last_id), WAITING
  if key ~= '' and redis.call('HSETNX', IDS_BY_KEY, key, id) == 0 then
    return DUPLICATE
  elseif key ~= '' and is_like_run(key) then
    redis.call('ZADD', RUNS, '0', key)
  end
  if group ~= '' then
    phase = first_of_group(group) and BEHIND or WAITING
    redis.call('ZADD', GROUPS, '0', group .. '\0' .. id)
  end
  local message = setmetatable({
    id = id, due = decimal(due), attempts = '0', token = '0', changed = now_text, key = key,
    contents = decimal(#key) .. ' ' .. key,
  }, PLAIN)
  if group ~= '' or priority ~= 0 or extra ~= '' then
    message.group, message.priority, message.extra = group, priority, extra
    message.contents = contents_of(message)
  end
  if priority ~= 0 then
    note_options()
  end
  redis.call('HSET', BODIES, id, body)
  save(message, phase, due)
  return OK
end

local function leave_group(message)
  redis.call('ZREM', GROUPS, message.group .. '\0' .. message.id)
  local next_id = message.phase ~= BEHIND and first_of_group(message.group)
  if next_id then
    local next_message = load(next_id)
    next_message.changed = now_text
    save(next_message, WAITING, tonumber(next_message.due))
  end
end

local function remove(message)
  redis.call('ZREM', PHASES[message.phase], message.id)
  redis.call('HDEL', STATES, message.id)
  redis.call('HDEL', BODIES, message.id)
  if message.key ~= '' then
    redis.call('HDEL', IDS_BY_KEY, message.key)
    if is_like_run(message.key) then
      redis.call('ZREM', RUNS, message.key)
    end
  end
  if message.group ~= '' then
    leave_group(message)
  end
  return OK
end

