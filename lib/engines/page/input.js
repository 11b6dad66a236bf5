// input.js - what keys, gamepads, the mouse and fingers mean, and when they were pressed.
/* exported Input, KEYBOARD, GAMEPAD, TOUCH */

const [KEYBOARD, GAMEPAD, TOUCH] = Array(3).keys(); // as in rp_device

/** @type {Record<string, string | undefined>} by place, so that the colours lie under four fingers in any layout */
const KEYS = {
    KeyA: "red", KeyS: "blue", KeyD: "green", KeyF: "black",
    Digit1: "red", Digit2: "blue", Digit3: "green", Digit4: "black",
    KeyJ: "act", KeyK: "act", Space: "jump", ArrowUp: "jump", KeyL: "slide", ArrowDown: "slide",
};
/** @type {Record<string, string | undefined>} */
const MENU_KEYS = {
    Escape: "back", KeyP: "back", Backspace: "retry", Enter: "accept", NumpadEnter: "accept",
    ArrowUp: "previous", ArrowLeft: "previous", ArrowDown: "next", ArrowRight: "next",
};
/** @type {Record<number, string | undefined>} of the standard layout */
const PAD_BUTTONS = {
    0: "green", 1: "red", 2: "blue", 3: "black", 4: "jump", 5: "act", 6: "jump", 7: "act", 12: "jump", 13: "slide",
};
/** @type {Record<number, string | undefined>} */
const MENU_PAD_BUTTONS = { 0: "accept", 1: "cancel", 9: "start", 12: "previous", 13: "next", 14: "previous", 15: "next" };
const STICK_DOWN = 13; // the left stick, pulled down, stands for this button
/** @type {Record<number, string | undefined>} */
const MOUSE_BUTTONS = { 0: "jump", 2: "act" };
/** @type {Record<string, string | undefined>} what ends a control that is held */
const RELEASES = { act: "release", slide: "stand" };
const PAD_POLL_MS = 4;

/**
 * @typedef {object} Listener
 * @property {(control: string, wallMs: number) => boolean} move true if the game took it
 * @property {(choice: string) => boolean} choose likewise
 * @property {(device: number) => void} use
 * @property {() => void} interrupt
 */

class Input {
    /** @param {Listener} listener */
    constructor(listener) {
        this.listener = listener;
        /** @type {Map<string, string>} from each button that is down to its control */
        this.down = new Map();
        this.padTimer = 0;

        addEventListener("keydown", (event) => this.keyDown(event));
        addEventListener("keyup", (event) => this.letGo(event.code, event.timeStamp));
        addEventListener("pointerdown", (event) => this.pointerDown(event));
        addEventListener("pointerup", (event) => this.letGo(`finger ${event.pointerId}`, event.timeStamp));
        addEventListener("pointercancel", (event) => this.letGo(`finger ${event.pointerId}`, event.timeStamp));
        // A second button of a mouse makes no pointer event.
        addEventListener("mousedown", (event) => this.mouseDown(event));
        addEventListener("mouseup", (event) => this.letGo(`mouse ${event.button}`, event.timeStamp));
        for (const surface of document.querySelectorAll("#scene, #pads, #tap")) {
            // No menu, magnifier or zoom, and no mouse events in imitation of a finger.
            for (const type of ["contextmenu", "touchstart"]) {
                surface.addEventListener(type, (event) => Input.padOf(event) && event.preventDefault(), { passive: false });
            }
        }
        addEventListener("gamepadconnected", () => {
            this.padTimer ||= setInterval(() => this.pollPads(), PAD_POLL_MS);
            listener.use(GAMEPAD);
        });
        addEventListener("gamepaddisconnected", () => this.letAllGo());
        addEventListener("blur", () => this.letAllGo());
    }

    /**
     * @param {string} button
     * @param {string | undefined} control
     * @param {number} wallMs
     */
    press(button, control, wallMs) {
        this.down.set(button, control ?? "");
        return control !== undefined && this.listener.move(control, wallMs);
    }

    /**
     * A control lasts until the last of its buttons is let go.
     * @param {string} button
     * @param {number} wallMs
     */
    letGo(button, wallMs) {
        const control = this.down.get(button) ?? "";
        this.down.delete(button);
        document.querySelector(`[data-finger="${button}"]`)?.removeAttribute("data-finger");
        const release = RELEASES[control];
        if (release && ![...this.down.values()].includes(control)) this.listener.move(release, wallMs);
    }

    letAllGo() {
        this.listener.interrupt();
        for (const button of this.down.keys()) this.letGo(button, performance.now());
    }

    /** @param {KeyboardEvent} event */
    keyDown(event) {
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        const control = KEYS[event.code];
        const choice = MENU_KEYS[event.code];
        if (control || choice) this.listener.use(KEYBOARD);
        const isTaken = event.repeat
            ? control || choice
            : this.press(event.code, control, event.timeStamp) || (choice && this.listener.choose(choice));
        if (isTaken) event.preventDefault();
    }

    /** @param {Event} event */
    static padOf(event) {
        return event.target instanceof Element ? event.target.closest("[data-control]") : null;
    }

    /** A pad of a colour both puts it on and strikes. @param {PointerEvent} event */
    pointerDown(event) {
        if (event.pointerType !== "mouse") this.listener.use(TOUCH);
        const pad = Input.padOf(event);
        if (!pad || (event.pointerType === "mouse" && pad.id === "scene")) return;
        const button = `finger ${event.pointerId}`;
        pad.setAttribute("data-finger", button);
        for (const control of pad.getAttribute("data-control")?.split(" ") ?? []) {
            this.press(button, control, event.timeStamp);
        }
    }

    /** @param {MouseEvent} event */
    mouseDown(event) {
        if (Input.padOf(event)?.id !== "scene") return;
        this.press(`mouse ${event.button}`, MOUSE_BUTTONS[event.button], event.timeStamp);
    }

    pollPads() {
        for (const pad of navigator.getGamepads()) {
            pad?.buttons.forEach(({ pressed }, index) => {
                const button = `pad ${pad.index} ${index}`;
                const wasDown = this.down.has(button);
                const isDown = pressed || (index === STICK_DOWN && pad.axes[1] > (wasDown ? 0.4 : 0.6));
                if (isDown === wasDown) return;
                const wallMs = Math.min(pad.timestamp || Infinity, performance.now());
                if (!isDown) return this.letGo(button, wallMs);
                this.listener.use(GAMEPAD);
                const choice = MENU_PAD_BUTTONS[index];
                if (!this.press(button, PAD_BUTTONS[index], wallMs) && choice) this.listener.choose(choice);
            });
        }
    }
}
