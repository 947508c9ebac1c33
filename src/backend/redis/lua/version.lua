-- Reads the version that the hash KEYS[1] records, and stops the script if this library is too old.
-- ARGV[1] is for the client, and a script's own arguments follow it. The names in capitals that no
-- file defines are the contract's constants, which the client puts in front of each script.
-- luacheck: push ignore 211

local recorded = redis.call('HMGET', KEYS[1], 'version', 'revision', 'min_library', 'has_options')
-- Format 1 records only its format. A format that is no number is one that this library cannot know.
local format = recorded[1] and (tonumber(recorded[1]) or FORMAT + 1)
local revision = format and format >= FORMAT and tonumber(recorded[2]) or format
local min_library = tonumber(recorded[3]) or format
local is_outdated = format and revision < REVISION

-- The client turns the numbers into a sentence.
local function version_error()
  return redis.error_reply(string.format('DUEQVERSION %d %d %d', format, revision, min_library))
end

local function record_version()
  redis.call('HSET', KEYS[1], 'version', FORMAT, 'revision', REVISION,
    'min_library', math.max(min_library or 0, MIN_LIBRARY))
end

-- luacheck: pop

if format and (format > FORMAT or min_library > REVISION) then
  return version_error()
end

