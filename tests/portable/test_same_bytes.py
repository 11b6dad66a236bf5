"""The build in RP_BUILD writes what the native one writes.

Debris and Vorbis sound are left out: ODE and libvorbis round differently from one system to the next.
"""

import pytest
from harness import BUILD, ROOT, SAMPLES, sh

NATIVE = ROOT / "build/bin"
EXPORTS = ["course", "csv", "osu", "sm", "midi", "tiled", "godot4", "glb"]
SCRIPTS = [
    "rp-beats drive.ogg",
    "rp-beats fugue.ogg",
    "rp-place drive.json --auto --seed 5 --difficulty expert",
    "rp-place fugue.json --auto --difficulty 3.5 --boss robots/ogre.glb | rp-fracture |"
    "jq 'del(.fracture.debris)'",
    "rp-respeed drive.json --speed 777 --tempo 32=131",
    "sox drive.ogg -R cut.wav trim 0 =10 =14; rp-respeed drive.json --audio cut.wav --drop all",
    "rp-validate drive.json --format json",
    "rp-wave drive.json --from 10 --to 20",
    "rp-wave drive.json --format svg",
    "rp-wave drive.json --format png",
    "sox drive.ogg -R a.wav; rp-mix drive.json --audio a.wav --metronome -o mix.wav; cat mix.wav",
    "rp-fracture --mesh robots/ogre.glb --shards 20 --no-simulate -o out.glb; cat out.glb",
    "rp-fracture --mesh robots/ogre.glb --limbs -o out.glb >&2; cat out.glb",
    "rp-export drive.json --format osu | rp-import",
    "rp-export drive.json --format midi | rp-import",
    "rp-export drive.json --format html | grep -v bank-data",
    *(f"rp-export drive.json --format {name}" for name in EXPORTS),
]


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_same_bytes(script, tmp_path):
    assert (BUILD / "bin").resolve() != NATIVE.resolve()
    setting = f"rm -rf {tmp_path}/copy; cp -R {SAMPLES} {tmp_path}/copy; cd {tmp_path}/copy; "
    expected = sh(f"PATH={NATIVE}:$PATH; {setting}{script}").raw
    is_same = sh(setting + script).raw == expected
    assert expected and is_same
