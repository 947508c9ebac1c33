-- Milliseconds until a claim would find something, or nil.

local setting = read_setting()
local time = math.min(earliest(WAITING), earliest(LEASED), setting.next_run)
return time < math.huge and math.max(time, setting.starts) - now
