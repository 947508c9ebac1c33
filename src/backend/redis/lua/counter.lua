-- Adds to a counter or raises it, unless it is below a floor, and gives its value from before.
-- Arguments: KEY FLOOR ADD RAISE_TO END START. A missing counter is started only if START has a purpose.

local key, floor, add, raise_to = ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
local counter_end, start = tonumber(ARGV[6]), ARGV[7]

local stored = counter(key)
if not stored then
  local _, spelling = started(key)
  if spelling ~= '' and spelling ~= key then
    return redis.error_reply('DUEQSCHEMA ' .. STARTED .. ' spells the key ' .. key .. ' as ' .. spelling)
  elseif start == '' then
    return false
  end
  redis.call('HSET', STARTED, key:lower(), start .. key)
  redis.call('HSET', COUNTERS, key, '1')
end

local before = tonumber(stored or 1)
if not before then
  return redis.error_reply('DUEQSCHEMA ' .. COUNTERS .. ' has no number for ' .. key)
end
local after = math.min(math.max(before + add, raise_to), counter_end)
if before >= floor and after > before then
  redis.call('HSET', COUNTERS, key, string.format('%d', after))
end
return before
