-- For each phase: its messages, those whose visible time has come, the age of the earliest, and the age
-- of the oldest lease in one page. It also says whether there is another page. Argument: PAGE.

local PAGE_SIZE = 1000
local has_more = false

local function oldest_claim(phase, priority)
  local set, oldest = PHASES[phase], now
  local first = redis.call('ZCOUNT', set, '-inf', score_of(priority, now)) + ARGV[2] * PAGE_SIZE
  local past = redis.call('ZCOUNT', set, '-inf', score_of(priority, PRIORITY_STEP - 1))
  has_more = has_more or past > first + PAGE_SIZE
  past = math.min(past, first + PAGE_SIZE)
  for _, id in ipairs(past > first and redis.call('ZRANGE', set, decimal(first), decimal(past - 1)) or {}) do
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
return { counts, has_more }
