-- Draws a session from the side. The runtime gives every box, so this only dresses them.
-- SPDX-License-Identifier: MIT
local runtime = require("rp_runtime")
local g = love.graphics

local COLORS = { [0] = { 1, 0.35, 0.37 }, { 0.3, 0.64, 1 }, { 0.25, 0.88, 0.54 }, { 0.16, 0.15, 0.25 } }
local WHITE, GOLD, PINK, VIOLET = { 0.96, 0.95, 1 }, { 1, 0.82, 0.25 }, { 1, 0.44, 0.72 }, { 0.77, 0.55, 1 }
local HELP = "A S D F colours    J act    Space jump    L slide\nEnter starts"
local small, large = g.newFont(22), g.newFont(44)
local camera_z = 0

local function box(piece, color, radius)
    g.setColor(color)
    g.rectangle("fill", piece.left, -piece.top, piece.right - piece.left, piece.top - piece.bottom, radius)
    g.setColor(WHITE)
    g.rectangle("line", piece.left, -piece.top, piece.right - piece.left, piece.top - piece.bottom, radius)
end

-- Each colour has a shape too: a circle, a square, a triangle and a diamond.
local function emblem(x, y, color)
    g.push()
    g.translate(x, y)
    g.rotate(color == 1 and math.pi / 4 or -math.pi / 2)
    g.setColor(WHITE)
    g.circle("fill", 0, 0, 13, ({ [0] = 24, 4, 3, 4 })[color])
    g.pop()
end

local function arrow(piece, tip)
    g.setColor(GOLD)
    g.line(piece.x - 14, -piece.z - 60 - tip, piece.x, -piece.z - 60 + tip, piece.x + 14, -piece.z - 60 - tip)
end

local function tile(piece, is_hit)
    if not is_hit or piece.held ~= 0 then
        box(piece, COLORS[piece.color], 8)
        emblem(piece.left + 22, -(piece.top + piece.bottom) / 2, piece.color)
    end
end

local PICTURES = { block = tile, hold = tile }

function PICTURES.gap(piece)
    arrow(piece, -7)
end

function PICTURES.spring(piece)
    arrow(piece, -7)
    box(piece, COLORS[2], 6)
end

function PICTURES.pad(piece)
    box(piece, VIOLET, 4)
end

function PICTURES.slide(piece)
    arrow(piece, 7)
    box(piece, VIOLET, 8)
end

function PICTURES.spike(piece)
    arrow(piece, -7)
    g.setColor(WHITE)
    for x = piece.left, math.max(piece.right - 24, piece.left), 24 do
        g.polygon("fill", x, -piece.bottom, x + 12, -piece.top, x + 24, -piece.bottom)
    end
end

function PICTURES.enemy(piece)
    box(piece, PINK, 20)
    g.circle("fill", piece.x - 14, -piece.top + 16, 5)
    g.circle("fill", piece.x + 2, -piece.top + 16, 5)
end

PICTURES.boss = PICTURES.enemy

function PICTURES.coin(piece)
    if piece.result ~= runtime.result.collected then
        box(piece, GOLD, 16)
    end
end

function PICTURES.shot(piece, is_hit)
    box(piece, is_hit and WHITE or { 1, 0.6, 0.24 }, 25)
    g.setColor(1, 0.6, 0.24)
    if not is_hit then
        g.circle("fill", piece.x + 16, -piece.z - 46, 18, 3)
    end
end

function PICTURES.checkpoint(piece)
    box(piece, WHITE, 2)
    g.setColor(COLORS[2])
    g.polygon("fill", piece.right, -piece.top, piece.right + 60, -piece.top + 22, piece.right, -piece.top + 44)
end

local function runner(x, state, beat)
    local height = state.sliding ~= 0 and 36 or 76 + (state.airborne ~= 0 and 0 or 6 * math.cos(2 * math.pi * beat))
    local body = { left = x - (state.sliding ~= 0 and 70 or 44), right = x, bottom = state.z, top = state.z + height }
    g.setLineWidth(state.solid ~= 0 and 9 or 3)
    box(body, COLORS[state.color], 16)
    g.circle("fill", x - 22, -body.top + 17, 7)
    g.circle("fill", x - 7, -body.top + 17, 7)
    g.setColor(0, 0, 0)
    g.circle("fill", x - 19, -body.top + 17, 3)
    g.circle("fill", x - 4, -body.top + 17, 3)
    if state.sliding == 0 then
        emblem(x - 22, -body.bottom - 24, state.color)
    end
end

local function world(session, state, time_s)
    local x = session:x(time_s)
    camera_z = camera_z + (state.z / 1.5 - camera_z) * math.min(3 * love.timer.getDelta(), 1)
    g.push()
    g.translate(g.getWidth() / 4, g.getHeight() * 0.7)
    g.scale(math.min(0.75 * g.getWidth() / (session:x(time_s + 1.5) - x), 1.2))
    g.translate(-x, camera_z)
    g.setLineWidth(3)
    for slab in session:slabs(time_s - 2, time_s + 4) do
        box({ left = slab.left, right = slab.right, bottom = slab.z - 4000, top = slab.z }, { 0.23, 0.17, 0.45 })
    end
    for index = 0, math.huge do
        local piece = session:piece(index)
        if not piece or piece.time_s > time_s + 4 then
            break
        end
        local picture = PICTURES[runtime.kind[piece.kind]]
        if picture and piece.shown ~= 0 and piece.end_s > time_s - 2 then
            picture(piece, piece.result >= runtime.result.early and piece.result <= runtime.result.late)
        end
    end
    runner(x, state, session:beat(time_s))
    g.pop()
end

return function(session, game)
    local state = session:state()
    local pulse = (1 - session:beat(game.time_s) % 1) ^ 3
    g.clear(0.08 + 0.02 * pulse, 0.06 + 0.02 * pulse, 0.17 + 0.04 * pulse)
    world(session, state, game.is_waiting and state.time_s or game.time_s)
    g.setColor(WHITE)
    g.print(("%d    combo %d"):format(state.score, state.combo), small, 24, 18)
    if game.is_waiting then
        local is_over = state.status == runtime.status.finished
        local heading = not is_over and session:text(-1, "title") or state.won ~= 0 and "Cleared!" or "Not cleared"
        g.printf(heading, large, 0, 90, g.getWidth(), "center")
        g.printf(HELP, small, 0, 170, g.getWidth(), "center")
    elseif game.time_s - game.verdict_s < 0.5 then
        g.printf(game.verdict, small, 0, 140, g.getWidth() / 2, "center")
    end
end
