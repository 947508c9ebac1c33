-- For each queue, the milliseconds until a claim would find something, or nil. Each has four keys. Those that
-- are not declared follow as arguments.

local function key(index)
  return KEYS[index] or ARGV[index - #KEYS + 1]
end

local waits = {}
for first = 1, #KEYS + #ARGV - 1, 4 do
  COUNTER, PHASES[WAITING], PHASES[LEASED], NEXT_RUNS = key(first), key(first + 1), key(first + 2), key(first + 3)
  if first > 1 then
    recorded = redis.call('HMGET', COUNTER, 'version', 'revision', 'min_library', 'has_options')
    has_options = recorded[4]
  end
  -- A claim says what is wrong with a queue that this library cannot read.
  local time = now
  if (tonumber(recorded[1] or FORMAT) or math.huge) <= FORMAT and (tonumber(recorded[3]) or 0) <= REVISION then
    local setting = read_setting()
    time = math.min(math.max(math.min(earliest(WAITING), earliest(LEASED)), setting.starts), setting.next_run)
  end
  waits[#waits + 1] = time < math.huge and time - now
end
return waits
