-- The actions that change a queue's pause, limit and schedules.

-- Receivers may be sleeping until a time that no longer holds.
local has_changed_queue = false

local function change_queue(...)
  if not format then
    record_version()
  end
  note_options()
  has_changed_queue = true
  redis.call(...)
  return OK
end

function actions.pause()
  return change_queue('HSET', COUNTER, 'paused_until', decimal(time_argument()))
end

function actions.limit()
  return change_queue('HSET', COUNTER, 'limit_count', argument(), 'limit_per', argument())
end

-- SCHEDULES holds "rule NAME", which is "TOKEN ZONE CRON", and "body NAME".
local function token_and_rule(name)
  return (redis.call('HGET', SCHEDULES, 'rule ' .. name) or ''):match('^(%d+) (.*)')
end

local function set_next_run(name, rule, time)
  redis.call('HSET', SCHEDULES, 'rule ' .. name, new_token .. ' ' .. rule)
  return change_queue('ZADD', NEXT_RUNS, time, name)
end

function actions.schedule()
  local name, rule, body, time = argument(), argument() .. ' ' .. argument(), argument(), argument()
  local latest, stored = tonumber(argument()), tonumber(redis.call('ZSCORE', NEXT_RUNS, name)) or math.huge
  local is_same = select(2, token_and_rule(name)) == rule and stored <= latest
  if not is_same and tonumber(time) <= now then
    return TOO_LATE
  end
  redis.call('HSET', SCHEDULES, 'body ' .. name, body)
  -- A run that is due stays due.
  return is_same and OK or set_next_run(name, rule, stored <= now and decimal(stored) or time)
end

function actions.run()
  local name, token, key, time = argument(), argument(), argument(), argument()
  local stored_token, rule = token_and_rule(name)
  if stored_token ~= token then
    return LEASE_LOST
  end
  local due = tonumber(redis.call('ZSCORE', NEXT_RUNS, name))
  insert(key, redis.call('HGET', SCHEDULES, 'body ' .. name), due, '', 0, '')
  return set_next_run(name, rule, time)
end

function actions.unschedule()
  local name, prefix, past = argument(), argument(), argument()
  local after, removed = prefix, 0
  while removed < MAX_BATCH do
    after = redis.call('ZRANGE', RUNS, '(' .. after, '(' .. past, 'BYLEX', 'LIMIT', '0', '1')[1]
    if not after then
      redis.call('HDEL', SCHEDULES, 'rule ' .. name, 'body ' .. name)
      return redis.call('ZREM', NEXT_RUNS, name) == 1 and OK or NOT_FOUND
    end
    local run = #after == #prefix + RUN_TIME_SIZE and load_by_key(after)
    if run and run.token == '0' and run.group == '' then
      remove(run)
      removed = removed + 1
    end
  end
  return TOO_LATE
end

