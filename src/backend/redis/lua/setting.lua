-- The queue's pause and limit, which are fields of its counter hash. No script uses all of this.
-- luacheck: push ignore 211

-- `starts` is when deliveries are next allowed, and `next_run` is when a run is next to be sent. A pause holds that
-- back, and a limit does not.
local function read_setting()
  local fields = has_options
    and redis.call('HMGET', COUNTER, 'paused_until', 'limit_count', 'limit_per', 'window_start', 'window_count') or {}
  local setting = {
    paused_until = tonumber(fields[1]) or 0, count = tonumber(fields[2]) or 0, per = tonumber(fields[3]) or 0,
    window_start = tonumber(fields[4]) or 0, window_count = tonumber(fields[5]) or 0,
    next_run = has_options and tonumber(redis.call('ZRANGE', NEXT_RUNS, '0', '0', 'WITHSCORES')[2]) or math.huge,
  }
  if math.abs(now - setting.window_start) >= setting.per then
    setting.window_start, setting.window_count = now, 0
  end
  local is_used_up = setting.count > 0 and setting.window_count >= setting.count
  setting.starts = math.max(setting.paused_until, is_used_up and setting.window_start + setting.per or 0)
  setting.next_run = math.max(setting.next_run, setting.paused_until)
  return setting
end

-- luacheck: pop

