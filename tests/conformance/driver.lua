-- As driver.c, through the Lua binding. It is the main.lua of a LÖVE game with no window.
local runtime = require("rp_runtime")

local function us(seconds)
    return math.floor(seconds * 1e6 + 0.5)
end

local function write(letter, ...)
    print(letter .. string.rep(" %d", select("#", ...)):format(...))
end

local session
for line in io.lines("cases.txt") do
    local letter, value, control = line:match("(%a) (%S+) (%S+)")
    if letter == "c" then
        session = runtime.open(assert(io.open(value .. ".course", "rb")):read("*a"))
    else
        if letter == "s" then
            session:start(value / 1e6)
        else
            session:move(value / 1e6, tonumber(control))
        end
        for n in session:news() do
            write("n", us(n.time_s), n.kind, n.piece, n.result, n.pressed, n.held, us(n.error_s), n.points)
        end
        local s = session:state()
        write("s", us(s.time_s), s.status, s.won, s.color, s.solid, s.airborne, s.sliding, s.score, s.combo,
            s.best_combo, s.falls, s.lives_left, us(s.retry_s), math.floor(s.x), math.floor(s.z))
    end
end
love.event.quit()
