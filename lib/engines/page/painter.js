// painter.js - paints the shapes of scene/picture.h on a canvas.
/* exported Painter */

const [FILL, RIDGE, LINE, LOOP, DISC, RING, GLOW, TEXT, SPRITE] = Array(9).keys();
const SHAPE_WORDS = 9;
/** @type {CanvasTextAlign[]} */
const ALIGNMENTS = ["left", "center", "right"];
const TYPEFACE = "Lato, system-ui, sans-serif";
const MOST_KEPT_COLORS = 4096;

class Painter {
    /** @param {Core} core */
    constructor(core) {
        this.core = core;
        /** @type {Map<number, string>} */
        this.colors = new Map();
        this.atlas = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
    }

    /** @param {number} ink */
    css(ink) {
        let color = this.colors.get(ink);
        if (!color) {
            if (this.colors.size > MOST_KEPT_COLORS) this.colors.clear();
            this.colors.set(ink, (color = `#${(ink >>> 0).toString(16).padStart(8, "0")}`));
        }
        return color;
    }

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {(width: number, height: number) => number} draw one of main.c's
     * @param {boolean} [isOpaque]
     */
    paint(canvas, draw, isOpaque = false) {
        const layout = draw(canvas.width, canvas.height) >> 2;
        const { buffer } = this.core.c.memory;
        const words = new Int32Array(buffer);
        const floats = new Float32Array(buffer);
        const [count, shapes, points, text, atlas, side, atlasWidth, atlasHeight] = words.subarray(layout + 1);
        if (atlasHeight > 0) {
            if (this.atlas.canvas.width !== side) this.atlas.canvas.width = this.atlas.canvas.height = side;
            const pixels = new ImageData(new Uint8ClampedArray(buffer, atlas, 4 * side * atlasHeight), side);
            this.atlas.putImageData(pixels, 0, 0, 0, 0, atlasWidth, atlasHeight);
        }
        const g = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: !isOpaque }));
        g.resetTransform();
        if (!isOpaque) g.clearRect(0, 0, canvas.width, canvas.height);
        g.scale(floats[layout], floats[layout]);
        g.lineCap = g.lineJoin = "round";
        g.textBaseline = "alphabetic";
        for (let i = 0, at = shapes >> 2; i < count; i++, at += SHAPE_WORDS) {
            const form = words[at];
            const ink = words[at + 1];
            const first = (points >> 2) + 2 * words[at + 3];
            const size = floats[at + 7];
            const width = floats[at + 8];
            const x = floats[first];
            const y = floats[first + 1];
            if (form === TEXT) {
                g.fillStyle = this.css(ink);
                g.textAlign = ALIGNMENTS[words[at + 6]];
                this.write(g, this.core.text(text + words[at + 5]), x, y, size, width);
            } else if (form === SPRITE) {
                const [right, bottom, u, v, uEnd, vEnd] = floats.subarray(first + 2, first + 8);
                g.globalAlpha = (ink & 255) / 255;
                g.drawImage(this.atlas.canvas, u, v, uEnd - u, vEnd - v, x, y, right - x, bottom - y);
                g.globalAlpha = 1;
            } else if (form === DISC || form === RING || form === GLOW) {
                g.beginPath();
                g.arc(x, y, size, 0, 2 * Math.PI);
                if (form === RING) this.stroke(g, ink, width);
                else this.fill(g, form === GLOW ? this.glow(g, ink, x, y, size) : this.css(ink));
            } else {
                this.trace(g, form, floats, first, words[at + 4], ink, words[at + 2], size, width);
            }
        }
    }

    /**
     * @param {CanvasRenderingContext2D} g
     * @param {number} form
     * @param {Float32Array} floats
     * @param {number} first
     * @param {number} count
     * @param {number} ink
     * @param {number} lowerInk
     * @param {number} baseY of a ridge
     * @param {number} width
     */
    trace(g, form, floats, first, count, ink, lowerInk, baseY, width) {
        let top = Infinity;
        let bottom = -Infinity;
        const end = first + 2 * count;
        g.beginPath();
        for (let at = first; at < end; at += 2) {
            g.lineTo(floats[at], floats[at + 1]);
            top = Math.min(top, floats[at + 1]);
            bottom = Math.max(bottom, floats[at + 1]);
        }
        if (form === RIDGE) {
            g.lineTo(floats[end - 2], (bottom = baseY));
            g.lineTo(floats[first], baseY);
        }
        if (form === LOOP) g.closePath();
        if (form === LINE || form === LOOP) {
            this.stroke(g, ink, width);
        } else if ((form === FILL || form === RIDGE) && ink !== lowerInk) {
            const shading = g.createLinearGradient(0, top, 0, bottom);
            shading.addColorStop(0, this.css(ink));
            shading.addColorStop(1, this.css(lowerInk));
            this.fill(g, shading);
        } else {
            this.fill(g, this.css(ink));
        }
    }

    /**
     * @param {CanvasRenderingContext2D} g
     * @param {string | CanvasGradient} paint
     */
    fill(g, paint) {
        g.fillStyle = paint;
        g.fill();
    }

    /**
     * @param {CanvasRenderingContext2D} g
     * @param {number} ink
     * @param {number} width
     */
    stroke(g, ink, width) {
        g.strokeStyle = this.css(ink);
        g.lineWidth = Math.max(width, 0.01);
        g.stroke();
    }

    /**
     * @param {CanvasRenderingContext2D} g
     * @param {number} ink
     * @param {number} x
     * @param {number} y
     * @param {number} radius
     */
    glow(g, ink, x, y, radius) {
        const fading = g.createRadialGradient(x, y, 0, x, y, radius);
        fading.addColorStop(0, this.css(ink));
        fading.addColorStop(0.5, this.css((ink & ~255) | (0.3 * (ink & 255))));
        fading.addColorStop(1, this.css(ink & ~255));
        return fading;
    }

    /**
     * @param {CanvasRenderingContext2D} g
     * @param {string} text
     * @param {number} x
     * @param {number} y
     * @param {number} size
     * @param {number} mostWidth
     */
    write(g, text, x, y, size, mostWidth) {
        g.font = `900 ${size}px ${TYPEFACE}`;
        if (text.length * size > mostWidth) {
            size *= Math.min(1, mostWidth / g.measureText(text).width);
            g.font = `900 ${size}px ${TYPEFACE}`;
        }
        g.fillText(text, x, y + 0.36 * size);
    }
}
