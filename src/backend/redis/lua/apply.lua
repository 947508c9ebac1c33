-- The last part of the script that applies a batch. It runs the actions, and gives the answer of each.

-- Receivers look every second anyway, so they need no notice of anything later than this.
local NOTICE_HORIZON = 2000

local name, sends, new_ids, may_upgrade = ARGV[2], tonumber(ARGV[4]), tonumber(ARGV[5]), ARGV[6] == '1'

if is_outdated and not may_upgrade then
  return version_error()
end

-- A command that is denied half way would leave the work half done. Redis 6 cannot say beforehand.
if redis.acl_check_cmd then
  for _, command in ipairs({ 'HDEL', 'HINCRBY', 'HSET', 'HSETNX', 'ZADD', 'ZRANGE', 'ZREM' }) do
    if not redis.acl_check_cmd(command, ABSENT, '0', '0') then
      return redis.error_reply('NOPERM this user may not run ' .. command)
    end
  end
end

-- A server that is out of memory refuses a script only at its first write, and only if that write
-- could need memory. So sends fail before anything has changed, and all else goes on draining.
-- Counting duplicates too gives their answer a write for a replica to confirm.
if sends == 0 then
  redis.call('DEL', ABSENT)
end
-- The ids are drawn together, so that they rise in the order of the actions.
if new_ids > 0 then
  last_id = redis.call('HINCRBY', COUNTER, 'last_id', new_ids) - new_ids
end
-- An older library is shut out before it can meet a state that it cannot read.
if is_outdated or (new_ids > 0 and not format) then
  record_version()
end

local answers = {}
while position < #ARGV do
  answers[#answers + 1] = actions[argument()]()
end

-- A user who may not publish still sends: receivers then find the message when they next look.
if has_changed_queue or (soonest <= now + NOTICE_HORIZON and soonest <= earliest(WAITING)) then
  redis.pcall('PUBLISH', 'dueq:wake', name)
end
return answers
