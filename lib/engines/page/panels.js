// panels.js - fills the page's screens. What comes from the level is only ever set as text.
/* exported fillHeading, fillLegend, fillPads, fillSections, fillResults */

const COLOR_COUNT = 4;
const ICON_PIXELS = 192;
const LONG_TITLE = 14; // characters

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
}

/**
 * @param {Painter} painter
 * @param {(width: number, height: number, subject: number) => number} draw
 * @param {number} subject
 */
function icon(painter, draw, subject) {
    const canvas = document.createElement("canvas");
    canvas.width = canvas.height = ICON_PIXELS;
    painter.paint(canvas, (width, height) => draw(width, height, subject));
    return canvas;
}

/** @param {number} timeS */
function clockText(timeS) {
    const seconds = Math.max(0, Math.round(timeS));
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {number} share */
function percent(share) {
    return `${Math.floor(1000 * share + 1e-6) / 10}%`;
}

/**
 * @param {Core} core
 * @param {Painter} painter
 */
function fillHeading(core, painter) {
    const { c } = core;
    painter.paint(/** @type {HTMLCanvasElement} */ (element("mascot")), c.draw_mascot);
    const title = core.text(c.title());
    element("name").textContent = title;
    element("name").classList.toggle("long", title.length > LONG_TITLE);
    element("artist").textContent = core.text(c.artist());
    const mark = c.pass_mark();
    const facts = [
        clockText(c.end_s()),
        c.bpm() && `${Math.round(c.bpm())} BPM`,
        c.lives() && `${c.lives()} ${c.lives() === 1 ? "life" : "lives"}`,
        mark && (mark < 1 ? `Pass at ${percent(mark)}` : "Miss nothing to clear"),
    ];
    element("facts").replaceChildren(...facts.filter(Boolean).map((fact) => make("li", "", String(fact))));
}

/** @param {Core} core */
function kindsOf({ c }) {
    return [...Array(c.kind_count()).keys()].filter((kind) => c.kind_advice(kind));
}

/** @param {Core} core */
function colorsOf({ c }) {
    return [...Array(COLOR_COUNT).keys()].filter((color) => c.has_color(color));
}

/**
 * Only what the level has, with the buttons of the device in hand.
 * @param {Core} core
 * @param {Painter} painter
 */
function fillLegend(core, painter) {
    const { c } = core;
    /** @param {number} control */
    const key = (control) => (c.button_name(control) ? make("kbd", "", core.text(c.button_name(control))) : "");
    const rows = kindsOf(core).map((kind) => {
        const advice = make("span", "", core.text(c.kind_advice(kind)));
        return make("li", "", icon(painter, c.draw_kind, kind), advice, key(c.kind_control(kind)));
    });
    const colors = colorsOf(core).filter((color) => c.button_name(color));
    const swatches = colors.map((color) => {
        const swatch = make("span", "swatch", icon(painter, c.draw_color, color), key(color));
        swatch.title = core.controls[color];
        return swatch;
    });
    if (swatches.length > 0) rows.unshift(make("li", "colors", make("span", "", "Change colour"), ...swatches));
    element("legend").replaceChildren(...rows);
}

/**
 * @param {Core} core
 * @param {Painter} painter
 */
function fillPads(core, painter) {
    const used = kindsOf(core).map((kind) => core.controls[core.c.kind_control(kind)]);
    const pads = colorsOf(core).map((color) => {
        const pad = make("button", "color", icon(painter, core.c.draw_color, color));
        pad.dataset.control = `${core.controls[color]} act`;
        pad.ariaLabel = core.controls[color];
        pad.tabIndex = -1;
        return pad;
    });
    element("throw").hidden = pads.length > 0 || !used.includes("act");
    element("slide").hidden = !used.includes("slide");
    element("strikes").append(...pads);
    element("strikes").hidden = !used.includes("act");
}

/**
 * @param {Core} core
 * @param {(startS: number) => void} choose
 */
function fillSections(core, choose) {
    const { c } = core;
    for (let i = 0; c.section_label(i) && c.section_start_s(i) < c.end_s(); i++) {
        const startS = c.section_start_s(i);
        const label = core.text(c.section_label(i));
        const name = make("bdi", "", label.length > 2 ? label : `Section ${label}`);
        const button = make("button", "", name, make("small", "", clockText(i === 0 ? 0 : startS)));
        button.onclick = () => choose(i === 0 ? -Infinity : startS);
        element("sections").append(button);
    }
}

/**
 * @param {Core} core
 * @param {RunReport} report
 */
function fillResults(core, report) {
    const { c } = core;
    element("verdict").textContent = core.text(c.verdict());
    element("verdict").className = report.won ? "on-time" : "missed";
    element("score").textContent = `${report.score.toLocaleString("en")} points`;
    /** @param {[name: string, value: string | number, className?: string]} figure */
    const tally = ([name, value, className = ""]) =>
        make("div", className, make("dt", "", name), make("dd", "", String(value)));
    const mark = c.pass_mark();
    element("totals").replaceChildren(
        tally([mark > 0 && mark < 1 ? `Hit (pass ${percent(mark)})` : "Hit", percent(c.share())]),
        tally(["Best combo", report.best_combo]),
        report.coins_total ? tally(["Coins", `${report.coins} / ${report.coins_total}`]) : "",
        tally(["Falls", report.falls]),
    );
    element("counts").replaceChildren(
        tally(["Early", report.early, "early"]),
        tally(["On time", report.on_time, "on-time"]),
        tally(["Late", report.late, "late"]),
        tally(["Jumped", report.jumped]),
        tally(["Missed", report.missed, "missed"]),
    );
    const tallest = Math.max(1, ...report.histogram);
    const bars = report.histogram.map((count, i, bins) => {
        const errorMs = (i - (bins.length - 1) / 2) * report.bin_ms;
        const bar = make("i", Math.abs(errorMs) <= 1000 * c.on_time_s() ? "on-time" : errorMs < 0 ? "early" : "late");
        bar.style.height = `${(100 * count) / tallest}%`;
        return bar;
    });
    element("histogram").replaceChildren(...bars);
    const meanMs = Math.round(report.mean_error_ms);
    const lean = meanMs === 0 ? "Centred" : `${Math.abs(meanMs)} ms ${meanMs < 0 ? "early" : "late"} on average`;
    element("timing").textContent = `${lean}, spread ${Math.round(report.deviation_ms)} ms`;
    element("histogram").hidden = element("timing").hidden = !report.histogram.some(Boolean);
}
