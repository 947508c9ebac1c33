-- The action that leases messages.

-- The ids and bodies that a claim would take, and the size of all those bodies.
-- Once that passes `room`, the bodies are only measured.
local function claimable(max, room)
  local ids, bodies, bytes = {}, {}, 0
  for priority = top_priority(), -top_priority(), -1 do
    if #ids >= max or bytes >= MAX_BODY then
      break
    end
    -- They are merged by (score, id).
    local waiting, w = visible_by(now, WAITING, priority, max - #ids), 1
    local lapsed, l = visible_by(now, LEASED, priority, max - #ids), 1
    while #ids < max and bytes < MAX_BODY and (waiting[w] or lapsed[l]) do
      local lead = (lapsed[l + 1] or math.huge) - (waiting[w + 1] or math.huge)
      local index = #ids + 1
      if lead > 0 or (lead == 0 and tonumber(waiting[w]) < tonumber(lapsed[l])) then
        ids[index], w = waiting[w], w + 2
      else
        ids[index], l = lapsed[l], l + 2
      end
      if bytes <= room then
        bodies[index] = redis.call('HGET', BODIES, ids[index])
        bytes = bytes + #bodies[index]
      else
        bytes = bytes + redis.call('HSTRLEN', BODIES, ids[index])
      end
    end
  end
  return ids, bodies, bytes
end

-- It answers with whether a schedule is due and the messages that it leased, or else with the bytes that
-- their bodies need.
function actions.claim()
  local max, room, lease = tonumber(argument()), tonumber(argument()), tonumber(argument())
  local last_attempt, counts_suspects = tonumber(argument()), argument() == '1'
  local setting = has_options and read_setting()
  local is_limited = setting and setting.count > 0
  if setting and setting.starts > now then
    return { setting.next_run <= now, {} }
  end
  local ids, bodies, bytes = claimable(is_limited and math.min(max, setting.count - setting.window_count) or max, room)
  if bytes > room then
    return bytes
  end
  local leases = {}
  for index, id in ipairs(ids) do
    local message = load(id)
    local is_suspect = message.phase == LEASED
    local attempts = message.attempts + ((counts_suspects or not is_suspect) and 1 or 0)
    message.attempts, message.token, message.changed = decimal(attempts), new_token, now_text
    save(message, attempts < last_attempt and LEASED or LAST, now + lease)
    leases[index] = { tonumber(id), tonumber(message.due), attempts, is_suspect, message.key, bodies[index] }
    if message.priority ~= 0 or message.group ~= '' or message.reason ~= '' then
      leases[index][7] = { message.priority, message.group, message.reason }
    end
  end
  if is_limited and #ids > 0 then
    redis.call('HSET', COUNTER, 'window_start', decimal(setting.window_start),
      'window_count', decimal(setting.window_count + #ids))
  end
  return { setting and setting.next_run <= now, leases }
end

