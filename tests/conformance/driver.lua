-- As driver.c, through the Lua binding. It is the main.lua of a LÖVE game with no window.
local runtime = require("rp_runtime")

local function us(seconds)
    return math.floor(seconds * 1e6 + 0.5)
end

local function write(letter, ...)
    print(letter .. string.rep(" %d", select("#", ...)):format(...))
end

local function describe(session)
    for i = 0, math.huge do
        local p = session:piece(i)
        if not p then
            break
        end
        print(("p %d %d %d %d %d %d %d %d %s"):format(us(p.end_s), p.kind, p.color, p.low, p.shown, p.result,
            math.floor(p.right), math.floor(p.top), session:text(i, "id")))
    end
    for slab in session:slabs(0, 99) do
        write("g", math.floor(session:x(slab.from_s)), us(session:beat(slab.to_s)), math.floor(slab.z))
    end
end

local session
for line in io.lines("cases.txt") do
    local letter, value, control = line:match("(%a) (%S+) (%S+)")
    if letter == "c" then
        session = runtime.open(assert(io.open(value .. ".course", "rb")):read("*a"))
        describe(session)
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
