-- The actions that change messages. Each answers with a status.

-- The message that the next two arguments name, if its token still matches.
local function held()
  local message, token = load(id_of(argument())), argument()
  return message and message.token == token and message
end

local function refusal_to_withdraw(message)
  return not message and NOT_FOUND or message.token ~= '0' and TOO_LATE
end

-- Ends a delivery or a death, so that no receipt for it is good any longer.
local function put_back(message, phase, visible, attempts, reason)
  message.token, message.changed = decimal(message.token + 1), now_text
  message.attempts, message.reason = attempts, reason
  message.contents = contents_of(message)
  save(message, phase, visible)
  return OK
end

local function move(message, due)
  message.due, message.changed = message.token == '0' and decimal(due) or message.due, now_text
  save(message, message.phase, due)
  return OK
end

function actions.send()
  return insert(argument(), argument(), time_argument(), '', 0, '')
end

function actions.send_with()
  local key, body, due = argument(), argument(), time_argument()
  local group, priority, replaces = argument(), tonumber(argument()), argument() == '1'
  local stored = replaces and load_by_key(key)
  if not stored then
    return insert(key, body, due, group, priority, '')
  elseif stored.token ~= '0' then
    return TOO_LATE
  end
  redis.call('HSET', BODIES, stored.id, body)
  return move(stored, due)
end

function actions.ack()
  local message = held()
  return message and remove(message) or LEASE_LOST
end

function actions.end_delivery()
  local message, phase, delay = held(), tonumber(argument()), tonumber(argument())
  local attempts, reason = argument(), argument()
  return message and put_back(message, phase, now + delay, attempts, reason) or LEASE_LOST
end

function actions.extend()
  local message, lease, phase, attempts = held(), tonumber(argument()), tonumber(argument()), tonumber(argument())
  if not message then
    return LEASE_LOST
  end
  message.attempts = decimal(math.max(tonumber(message.attempts), attempts))
  save(message, math.max(message.phase, phase), now + lease)
  return OK
end

function actions.purge()
  local message, changed, lapsed = held(), argument(), argument() == '1'
  local is_as_seen = message and message.changed == changed and (visible_time(message) <= now) == lapsed
  return is_as_seen and remove(message) or LEASE_LOST
end

function actions.redrive()
  local message = held()
  local is_dead = message and message.phase == LAST and visible_time(message) <= now
  return is_dead and put_back(message, WAITING, now, '0', '') or LEASE_LOST
end

function actions.resend()
  local message, due = held(), time_argument()
  if not message then
    return LEASE_LOST
  end
  local body = redis.call('HGET', BODIES, message.id)
  remove(message)
  return insert(message.key, body, due, message.group, message.priority, message.extra)
end

function actions.cancel()
  local message = load_by_key(argument())
  return refusal_to_withdraw(message) or remove(message)
end

function actions.delete()
  local message = load_by_key(argument())
  return message and remove(message) or NOT_FOUND
end

function actions.reschedule()
  local message, due = load_by_key(argument()), time_argument()
  local only_later, even_retrying = argument() == '1', argument() == '1'
  local refusal = not (even_retrying and message and message.phase == WAITING) and refusal_to_withdraw(message)
  return refusal or (only_later and due <= visible_time(message) and OK) or move(message, due)
end

