-- Milliseconds until a claim would find something, or nil.

local setting = read_setting()
local time = math.min(math.max(math.min(earliest(WAITING), earliest(LEASED)), setting.starts), setting.next_run)
return time < math.huge and time - now
