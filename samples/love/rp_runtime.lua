-- The runtime of rptools for LuaJIT: its session calls, through the FFI. See rp-runtime(3).
-- SPDX-License-Identifier: MIT
local ffi = require("ffi")

ffi.cdef([[
typedef struct rp_session rp_session;
typedef struct {
    double time_s, x, z, retry_s, end_s, score;
    int32_t status, won, color, solid, airborne, sliding, combo, best_combo, falls, lives_left;
} rp_session_state;
typedef struct { double time_s, error_s; int32_t kind, piece, result, pressed, held, points; } rp_session_news;
typedef struct {
    double time_s, end_s, x, z, left, right, bottom, top;
    int32_t kind, color, low, shown, result, held;
} rp_session_piece;
typedef struct { double from_s, to_s, left, right, z; } rp_session_slab;

rp_session *rp_session_open(const void *bytes, int32_t size, const char **fault);
void rp_session_close(rp_session *session);
void rp_session_start(rp_session *session, double from_s);
void rp_session_advance(rp_session *session, double time_s);
void rp_session_move(rp_session *session, double time_s, int32_t control);
void rp_session_get_state(const rp_session *session, rp_session_state *state);
int32_t rp_session_next_news(rp_session *session, rp_session_news *news);
int32_t rp_session_get_piece(const rp_session *session, int32_t index, rp_session_piece *piece);
int32_t rp_session_next_slab(const rp_session *session, rp_session_slab *slab, double until_s);
const char *rp_session_text(const rp_session *session, int32_t piece, const char *name);
double rp_session_number(const rp_session *session, int32_t piece, const char *name, double fallback);
double rp_session_x(const rp_session *session, double time_s);
double rp_session_beat(const rp_session *session, double time_s);
double rp_session_smooth(rp_session *session, double wall_s, double audio_s);
]])

-- The library lies in the game's folder, or beside a packed game.
local name = ({ Windows = "rp_runtime.dll", OSX = "librp_runtime.dylib" })[ffi.os] or "librp_runtime.so"
local is_loose = love.filesystem.getInfo(name) ~= nil
local folder = is_loose and love.filesystem.getSource() or love.filesystem.getSourceBaseDirectory()
local C = ffi.load(folder .. "/" .. name)

-- Gives a number for each name, and the name for each number.
local function enum(names)
    local values, number = {}, 0
    for word in names:gmatch("%S+") do
        values[word], values[number], number = number, word, number + 1
    end
    return values
end

local runtime = {
    kind = enum("block hold gap pad shot boss checkpoint cue prop spike slide spring enemy coin unknown"),
    control = enum("red blue green black jump act release retry slide stand"),
    result = enum("waiting early on_time late jumped missed passed collected"),
    status = enum("running fallen finished"),
    news = enum([[judged hold_kept hold_dropped shot_hit reached wrong_color took_off landed fell retried finished
        collected announced]]),
}

local methods = {
    start = C.rp_session_start,
    advance = C.rp_session_advance,
    move = C.rp_session_move,
    number = C.rp_session_number,
    x = C.rp_session_x,
    beat = C.rp_session_beat,
    smooth = C.rp_session_smooth,
}

function methods:state()
    local state = ffi.new("rp_session_state")
    C.rp_session_get_state(self, state)
    return state
end

-- Pieces count from 0, in order of time. Past the last it gives nil.
function methods:piece(index)
    local piece = ffi.new("rp_session_piece")
    return C.rp_session_get_piece(self, index, piece) ~= 0 and piece or nil
end

-- A property of a piece, or with -1 of the level.
function methods:text(piece, property)
    local text = C.rp_session_text(self, piece, property)
    return text ~= nil and ffi.string(text) or nil
end

-- These two are for `for` loops.
function methods:news()
    return function()
        local news = ffi.new("rp_session_news")
        return C.rp_session_next_news(self, news) ~= 0 and news or nil
    end
end

function methods:slabs(from_s, until_s)
    local slab = ffi.new("rp_session_slab", 0, from_s)
    return function()
        return C.rp_session_next_slab(self, slab, until_s) ~= 0 and slab or nil
    end
end

ffi.metatype("rp_session", { __index = methods })

-- Takes what rp-export --format course wrote.
function runtime.open(bytes)
    local fault = ffi.new("const char *[1]")
    local session = C.rp_session_open(bytes, #bytes, fault)
    if session == nil then
        error(ffi.string(fault[0]), 2)
    end
    return ffi.gc(session, C.rp_session_close)
end

return runtime
