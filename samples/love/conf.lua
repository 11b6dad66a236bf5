-- SPDX-License-Identifier: MIT
function love.conf(settings)
    settings.window.title = "rptools runner"
    settings.window.width, settings.window.height = 1100, 620
    settings.window.resizable = true
    settings.window.msaa = 4
end
