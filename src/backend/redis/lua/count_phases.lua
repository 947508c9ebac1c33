-- For each phase: its messages, those whose visible time has come, the age of the earliest, and the age
-- of the oldest lease. Only the last takes longer with more messages, and only with more that are leased.

local function oldest_claim(phase, priority)
  local oldest = now
  local from, to = score_of(priority, now + 1), score_of(priority, PRIORITY_STEP - 1)
  for _, id in ipairs(redis.call('ZRANGE', PHASES[phase], from, to, 'BYSCORE')) do
    oldest = math.min(oldest, tonumber(redis.call('HGET', STATES, id):match('^%d+ %d+ %d+ %d+,([1-9]%d*)')) or now)
  end
  return oldest
end

local counts = {}
for phase = WAITING, BEHIND do
  local set, lapsed, claimed = PHASES[phase], 0, now
  for priority = -top_priority(), top_priority() do
    lapsed = lapsed + redis.call('ZCOUNT', set, score_of(priority, 0), score_of(priority, now))
    if phase == LEASED or phase == LAST then
      claimed = math.min(claimed, oldest_claim(phase, priority))
    end
  end
  local first = earliest(phase)
  counts[phase + 1] = { redis.call('ZCARD', set), lapsed, first < math.huge and now - first or 0, now - claimed }
end
return counts
