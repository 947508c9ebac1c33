-- Describes schedules. Argument: 1 for only those that are due.

local only_due = ARGV[2] == '1'
local times = redis.call('ZRANGE', NEXT_RUNS, '-inf', only_due and decimal(now) or '+inf',
  'BYSCORE', 'LIMIT', '0', only_due and decimal(MAX_BATCH) or '-1', 'WITHSCORES')
local rows = {}
for index = 1, #times, 2 do
  local name = times[index]
  local token, zone, cron = redis.call('HGET', SCHEDULES, 'rule ' .. name):match('^(%d+) (%S+) (.*)')
  rows[#rows + 1] = {
    now, tonumber(times[index + 1]), token, redis.call('HSTRLEN', SCHEDULES, 'body ' .. name), name, cron, zone,
  }
end
return rows
