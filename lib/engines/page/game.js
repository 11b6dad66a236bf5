// game.js - the screens, from the title to the results, and the frames of a run.

const LATENCY_KEY = "rptools.latency"; // in milliseconds, for all pages from one place
const MOST_LATENCY_MS = 500;
const DEAF_MS = 600; // presses meant for the last beats must not choose from a menu
const LEAST_LOOK_AHEAD_S = 0.06;
const MOST_LOOK_AHEAD_S = 0.3;
const MOST_PIXELS = 2.3e6; // in the scene's canvas, however dense the screen

/** @typedef {"title" | "practice" | "run" | "pause" | "results" | "calibration" | "failure"} ScreenName */

/** Storage may be forbidden, as in a frame from another site. The latency then lasts for this visit. */
function rememberedLatencyMs() {
    try {
        const latencyMs = parseFloat(localStorage.getItem(LATENCY_KEY) ?? "");
        return Math.abs(latencyMs) <= MOST_LATENCY_MS ? latencyMs : NaN;
    } catch {
        return NaN;
    }
}

/** @param {number} latencyMs */
function rememberLatency(latencyMs) {
    try {
        localStorage.setItem(LATENCY_KEY, String(latencyMs));
        return true;
    } catch {
        return false;
    }
}

/** @param {ScreenName} name */
function showScreen(name) {
    document.body.dataset.screen = name;
    for (const section of document.querySelectorAll("section")) section.hidden = section.id !== name;
}

/** @param {unknown} error */
function fail(error) {
    element("reason").textContent = error instanceof Error ? error.message : String(error);
    showScreen("failure");
}

class Game {
    /**
     * @param {Core} core
     * @param {Sound} sound
     */
    constructor(core, sound) {
        this.core = core;
        this.c = core.c;
        this.sound = sound;
        this.painter = new Painter(core);
        this.canvas = /** @type {HTMLCanvasElement} */ (element("scene"));
        this.calm = matchMedia("(prefers-reduced-motion: reduce)");
        this.device = matchMedia("(pointer: coarse)").matches ? TOUCH : KEYBOARD;
        /** @type {ScreenName} */
        this.screen = "title";
        /** @type {ScreenName} where "back" leads from practice and calibration */
        this.menu = "title";
        this.deafUntilMs = this.lastFrameMs = this.frameRequest = 0;
        this.isAuto = this.isStarting = false;
        this.practiceS = -Infinity;
        this.latencyMs = rememberedLatencyMs();
        /** @type {{periodS: number, clicks: number} | null} while taps are being taken */
        this.tapping = null;

        this.c.start(this.practiceS, false, false);
        fillHeading(core, this.painter);
        fillPads(core, this.painter);
        fillSections(core, (startS) => this.start(startS));
        this.listen();
        this.show("title");
        this.refresh();
        if (location.hash === "#auto") this.start(-Infinity, true);
    }

    listen() {
        /** @type {Record<string, () => void>} */
        const actions = {
            play: () => this.start(-Infinity),
            retry: () => this.start(this.practiceS),
            watch: () => this.start(-Infinity, true),
            resume: () => this.resume(),
            pause: () => this.pause(),
            title: () => this.show("title"),
            practice: () => this.show("practice"),
            back: () => this.show(this.menu),
            calibrate: () => this.calibrate(),
            save: () => this.saveReplay(),
            fullscreen: () => (document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen()),
        };
        for (const button of document.querySelectorAll("button")) {
            if (button.dataset.action) button.onclick = actions[button.dataset.action];
        }
        element("fullscreen").hidden = !document.fullscreenEnabled;
        element("watch").hidden = !this.core.settings.beatable;
        this.input = new Input(this);
        new ResizeObserver(() => this.resize()).observe(this.canvas);
        this.calm.onchange = () => this.setView();
        document.addEventListener("visibilitychange", () => document.hidden && this.pause());
        addEventListener("hashchange", () => location.hash === "#auto" && this.start(-Infinity, true));
        // Such as a telephone call.
        this.sound.context.onstatechange = () => this.sound.context.state === "running" || this.interrupt();
        for (const type of ["click", "keydown", "touchend"]) addEventListener(type, () => this.sound.context.resume());
        this.sound.whole.catch(() => {
            this.show("failure");
            fail("This browser cannot decode the song.");
        });
    }

    /** @param {number} device */
    use(device) {
        if (device === this.device) return;
        this.device = device;
        this.refresh();
    }

    refresh() {
        document.body.dataset.device = ["keyboard", "gamepad", "touch"][this.device];
        this.setView();
        fillLegend(this.core, this.painter);
    }

    setView() {
        const isSmall = Math.min(innerWidth, innerHeight) < 520;
        this.c.set_view(this.device, this.calm.matches, isSmall ? 1.45 : 1);
    }

    resize() {
        const { canvas } = this;
        const { width, height } = canvas.getBoundingClientRect();
        const density = Math.min(devicePixelRatio, 2, Math.sqrt(MOST_PIXELS / (width * height)));
        canvas.width = Math.max(1, Math.round(width * density));
        canvas.height = Math.max(1, Math.round(height * density));
        this.setView();
        this.draw();
    }

    draw() {
        this.painter.paint(this.canvas, (width, height) => this.c.draw_scene(width, height, this.screen === "run"), true);
    }

    /** @param {ScreenName} name */
    show(name) {
        this.sound.stop();
        this.tapping = null;
        this.screen = name;
        if (name === "title" || name === "pause" || name === "results") this.menu = name;
        if (name === "title" || name === "pause") element(name).querySelector(".panel")?.append(element("help"));
        for (const label of document.querySelectorAll(".latency")) {
            label.textContent = Number.isNaN(this.latencyMs) ? "" : `${this.latencyMs} ms`;
        }
        showScreen(name);
        this.buttons()[0]?.focus({ preventScroll: true });
        cancelAnimationFrame(this.frameRequest);
        if (name === "run" || name === "calibration") this.requestFrame();
        else this.draw();
    }

    buttons() {
        const all = this.screen === "run" ? [] : [...element(this.screen).querySelectorAll("button")];
        return all.filter((button) => button.offsetParent && button.id !== "tap");
    }

    /** Holds off a menu for a moment. */
    deafen() {
        const section = element(this.screen);
        section.inert = true;
        this.deafUntilMs = performance.now() + DEAF_MS;
        setTimeout(() => {
            section.inert = false;
            this.buttons()[0]?.focus({ preventScroll: true });
        }, DEAF_MS);
    }

    /**
     * @param {number} practiceS
     * @param {boolean} [isAuto]
     */
    start(practiceS, isAuto = false) {
        if (this.isStarting) return;
        this.pause();
        this.practiceS = practiceS;
        this.isAuto = isAuto;
        element("report").textContent = "";
        this.c.start(practiceS, isAuto, this.core.settings.beatable);
        this.resume();
    }

    async resume() {
        if (this.isStarting) return;
        this.isStarting = true;
        document.body.ariaBusy = "true";
        const isReady = await this.sound.prepare(this.c.shown_s()).then(() => true, () => false);
        this.isStarting = false;
        document.body.ariaBusy = null;
        if (!isReady) return;
        this.show("run");
        this.sound.latencyS = (this.latencyMs || 0) / 1000;
        this.c.play();
        if (document.hidden) this.pause();
    }

    pause() {
        if (this.screen === "run") this.show("pause");
        else if (this.tapping) this.show(this.menu);
    }

    /** The window lost the focus, a gamepad or its sound, which need not stop a run that is only watched. */
    interrupt() {
        if (!this.isAuto) this.pause();
    }

    requestFrame() {
        this.frameRequest = requestAnimationFrame((wallMs) => this.frame(wallMs));
    }

    /** @param {number} wallMs */
    frame(wallMs) {
        const { sound, tapping } = this;
        this.requestFrame();
        sound.tick();
        const threeFramesS = (3 * (wallMs - this.lastFrameMs)) / 1000;
        const untilS = sound.sentS() + Math.min(Math.max(threeFramesS, LEAST_LOOK_AHEAD_S), MOST_LOOK_AHEAD_S);
        this.lastFrameMs = wallMs;
        if (element("silent").hidden !== sound.isHeard) element("silent").hidden = sound.isHeard;
        if (tapping) {
            const [click] = this.core.settings.click;
            while (tapping.clicks * tapping.periodS < untilS + tapping.periodS) {
                sound.strike([click, tapping.clicks++ * tapping.periodS, 0]);
            }
            return;
        }
        sound.clickUntil(untilS);
        if (this.c.update(sound.timeAt(wallMs), untilS)) this.finish();
        else this.draw();
    }

    finish() {
        const report = this.core.report();
        element("report").textContent = JSON.stringify(report);
        fillResults(this.core, report);
        this.show("results");
        this.deafen();
    }

    saveReplay() {
        const replay = this.isAuto ? this.core.settings.proof : this.core.replay();
        const link = document.createElement("a");
        link.href = URL.createObjectURL(new Blob([JSON.stringify(replay), "\n"], { type: "application/json" }));
        const when = new Date().toISOString().slice(0, 19).replace(/\D/g, "");
        link.download = `${this.core.text(this.c.title()).slice(0, 60)}-${when}.replay.json`;
        link.click();
        setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    }

    async calibrate() {
        await this.sound.prepare(-Infinity);
        this.show("calibration");
        this.tapping = { periodS: this.c.calibration_start(), clicks: 0 };
        this.sound.latencyS = 0;
        this.sound.countFrom(-this.tapping.periodS);
        this.showTaps("Listen, and tap on each click");
        element("tap").focus();
    }

    /** @param {string} advice */
    showTaps(advice) {
        element("advice").textContent = advice;
        element("tap").hidden = !this.tapping;
        element("again").hidden = !!this.tapping;
        element("leave").textContent = this.tapping ? "Cancel" : "Done";
        this.painter.paint(/** @type {HTMLCanvasElement} */ (element("taps")), this.c.draw_calibration);
    }

    /** @param {number} wallMs */
    tap(wallMs) {
        if (!this.c.calibration_tap(this.sound.timeAt(wallMs))) return this.showTaps("Listen, and tap on each click");
        this.sound.stop();
        cancelAnimationFrame(this.frameRequest);
        this.tapping = null;
        const latencyMs = this.c.calibration_latency_ms();
        if (Number.isNaN(latencyMs)) {
            this.showTaps("Too uneven to tell");
        } else {
            this.latencyMs = latencyMs;
            this.showTaps(`Your latency is ${latencyMs} ms, ${rememberLatency(latencyMs) ? "and is saved" : "for this visit"}`);
        }
        this.deafen();
    }

    /**
     * @param {string} control
     * @param {number} wallMs
     */
    move(control, wallMs) {
        const isRunning = this.screen === "run";
        if (this.tapping && (control === "jump" || control === "act")) {
            this.tap(wallMs);
            return true;
        }
        this.c.press(this.core.controls.indexOf(control), isRunning ? this.sound.timeAt(wallMs) : NaN);
        return isRunning;
    }

    /** @param {string} choice */
    choose(choice) {
        const { screen } = this;
        const buttons = this.buttons();
        const focused = buttons.findIndex((button) => button === document.activeElement);
        if (performance.now() < this.deafUntilMs || screen === "failure") return true;
        if (choice === "retry") {
            if (screen === "run" || screen === "pause" || screen === "results") this.start(this.practiceS);
        } else if (screen === "run") {
            if (choice === "back" || choice === "start") this.pause();
        } else if (choice === "back" || choice === "cancel") {
            if (screen === "pause") this.resume();
            else this.show(screen === "results" ? "title" : this.menu);
        } else if (choice === "next" || choice === "previous") {
            buttons.at(choice === "next" ? (focused + 1) % buttons.length : Math.max(focused, 0) - 1)?.focus();
        } else {
            buttons[Math.max(focused, 0)]?.click();
        }
        return true;
    }
}

async function main() {
    const settings = await Core.readSettings();
    const sound = new Sound(settings);
    return new Game(await Core.load(settings, sound), sound);
}

/* exported ready */
const ready = main().catch(fail);
