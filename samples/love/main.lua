-- Plays level.course, with the song that it names. See rp-runtime(3).
-- SPDX-License-Identifier: MIT
local runtime = require("rp_runtime")
local draw = require("draw")

local LEAD_IN_S = 1.5
local LATENCY_S = 0 -- how late the player's presses arrive
local PRESSES = { a = "red", s = "blue", d = "green", f = "black", space = "jump", j = "act", l = "slide" }
local RELEASES = { j = "release", l = "stand" }

local session, song
local game = { time_s = 0, verdict = "", verdict_s = -math.huge, is_waiting = true }
local zero_wall_s, song_is_due

local function play_from(time_s)
    if song then
        song:stop()
    end
    zero_wall_s, song_is_due = love.timer.getTime() + LEAD_IN_S - time_s, song ~= nil
    game.is_waiting, game.verdict = false, ""
end

-- The song keeps the time while it plays, and the computer's clock before and after.
local function read_clock()
    local wall_s = love.timer.getTime()
    if song_is_due and wall_s >= zero_wall_s then
        song_is_due = false
        if wall_s - zero_wall_s < song:getDuration() then
            song:seek(wall_s - zero_wall_s)
            song:play()
        end
    end
    local audio_s = wall_s - zero_wall_s
    if song and song:isPlaying() then
        audio_s = song:tell()
        zero_wall_s = wall_s - audio_s
    end
    game.time_s = session:smooth(wall_s, audio_s) - LATENCY_S
end

local function press(control)
    if control and not game.is_waiting then
        read_clock()
        if game.time_s >= session:state().time_s or runtime.control[control] <= runtime.control.black then
            session:move(game.time_s, runtime.control[control])
        end
    end
end

function love.load()
    session = runtime.open(assert(love.filesystem.read("level.course")))
    local path = session:text(-1, "audio")
    if path ~= "" then
        local cure = ", and export the course with --audio"
        assert(love.filesystem.getInfo(path), path .. " is not in the game's folder: copy it in" .. cure)
        local is_read, source = pcall(love.audio.newSource, path, "static")
        song = assert(is_read and source, "LÖVE cannot play " .. path .. ": convert it to Ogg Vorbis" .. cure)
    end
    game.time_s = session:state().time_s
end

function love.keypressed(_, key)
    if key == "escape" then
        love.event.quit()
    elseif key == "return" then
        session:start(-math.huge)
        play_from(session:state().time_s)
    end
    press(PRESSES[key])
end

function love.keyreleased(_, key)
    press(RELEASES[key])
end

function love.update()
    if game.is_waiting then
        return
    end
    read_clock()
    session:advance(game.time_s)
    for news in session:news() do
        local kind = runtime.news[news.kind]
        if kind == "judged" or kind == "hold_dropped" or kind == "wrong_color" then
            game.verdict = (kind == "judged" and runtime.result[news.result] or kind):gsub("_", " ")
            game.verdict_s = news.time_s
        elseif kind == "finished" then
            game.is_waiting = true
        end
    end
    local state = session:state()
    if state.status == runtime.status.fallen then
        session:move(state.time_s, runtime.control.retry)
        play_from(state.retry_s)
        read_clock()
    end
end

function love.draw()
    draw(session, game)
end
