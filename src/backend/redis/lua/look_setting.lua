-- Gives the time, the end of the pause, and the limit's count and period.

local setting = read_setting()
return { now, setting.paused_until, setting.count, setting.per }
