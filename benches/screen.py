#!/usr/bin/env python3
"""Times a shader viewer from outside: saves a file, then reads the X screen until the picture changes.

    screen.py COMMAND...

A model, a vertex shader and a fragment shader are appended to the command. They use glslViewer's names, so that both
viewers do the same work. scripts/bench installs what this needs.
"""
import contextlib
import json
import os
import random
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 1280, 720
VERTEX = """uniform mat4 u_modelViewProjectionMatrix;
attribute vec4 a_position; attribute vec3 a_normal;
varying vec4 v_position; varying vec3 v_normal;
void main() { v_position = a_position; v_normal = a_normal; gl_Position = u_modelViewProjectionMatrix * a_position; }
"""
# Red and green identify the save; blue holds the lighting, so the driver cannot fold it away.
FRAGMENT = """#ifdef GL_ES
precision highp float;
#endif
uniform vec3 u_light, u_camera;
varying vec4 v_position; varying vec3 v_normal;
%s
void main() {
    vec3 n = normalize(v_normal), l = normalize(u_light - v_position.xyz), v = normalize(u_camera - v_position.xyz);
    float lit = 0.05 + max(dot(n, l), 0.0) + pow(max(dot(n, normalize(l + v)), 0.0), %f);
    gl_FragColor = vec4(key() / 255.0, pow(lit, 1.0 / 2.2), 1.0);
}
"""
KEYS = iter(random.sample([(r, g) for r in range(150, 250, 6) for g in range(20, 110, 6)], 200))


def key_function(key):
    return "vec2 key() { return vec2(%d.0, %d.0); }\n" % key


def fragment(head):
    return FRAGMENT % (head, random.uniform(20, 40))


def sphere(rows):
    """Return the points and triangles of a unit sphere of 4 * rows^2 triangles."""
    polar, around = np.meshgrid(np.linspace(0, np.pi, rows + 1), np.linspace(0, 2 * np.pi, 2 * rows + 1), indexing="ij")
    points = np.stack([np.sin(polar) * np.sin(around), np.cos(polar), np.sin(polar) * np.cos(around)], -1)
    index = np.arange(polar.size).reshape(polar.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return points.reshape(-1, 3), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def write_sphere(path, rows):
    points, triangles = sphere(rows)
    with open(path, "w") as file:
        np.savetxt(file, points, "v %.6f %.6f %.6f")
        np.savetxt(file, points, "vn %.4f %.4f %.4f")
        np.savetxt(file, np.repeat(triangles + 1, 2, 1), "f %d//%d %d//%d %d//%d")


class Screen:
    def __init__(self, folder):
        command = f"Xvfb -displayfd 1 -screen 0 {WIDTH}x{HEIGHT}x24 -nolisten tcp -noreset -fbdir".split()
        self.server = subprocess.Popen([*command, folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.display = ":" + self.server.stdout.readline().decode().strip()
        dump = np.memmap(Path(folder, "Xvfb_screen0"), np.uint8, "r")
        header = struct.unpack(">25I", dump[:100])
        start = header[0] + 12 * header[19]
        self.samples = np.asarray(dump[start : start + WIDTH * HEIGHT * 4]).reshape(HEIGHT, WIDTH, 4)[::24, ::24]

    def shows(self, key):
        return (np.abs(self.samples[..., [2, 1]].astype(int) - key).max(2) <= 1).sum() >= 6

    def wait_for(self, key, limit=3.0):
        """Return the time at which the key appeared, or None."""
        deadline = time.perf_counter() + limit
        while not self.shows(key):
            if time.perf_counter() > deadline:
                return None
            time.sleep(0.002)
        return time.perf_counter()


@contextlib.contextmanager
def viewer(command, rows=32):
    """Yield the screen, the process, the fragment shader's path and the time to the first picture in ms."""
    with tempfile.TemporaryDirectory() as temporary:
        folder, key = Path(temporary, "scene"), next(KEYS)
        folder.mkdir()
        write_sphere(folder / "ball.obj", rows)
        (folder / "lit.vert").write_text(VERTEX)
        (folder / "lit.frag").write_text(fragment(key_function(key)))
        screen = Screen(temporary)
        homes = {f"XDG_{kind}_HOME": temporary for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
        environment = os.environ | homes | {"DISPLAY": screen.display, "WAYLAND_DISPLAY": ""}
        quiet = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with contextlib.ExitStack() as cleanup:
            cleanup.callback(screen.server.terminate)
            began = time.perf_counter()
            process = subprocess.Popen([*command, "ball.obj", "lit.vert", "lit.frag"], cwd=folder, env=environment, **quiet)
            cleanup.callback(process.wait)
            cleanup.callback(process.kill)
            seen = screen.wait_for(key, 30) or sys.exit("no first picture within 30 s")
            yield screen, process, folder / "lit.frag", (seen - began) * 1000


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_mib(process):
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def driver_floor_ms():
    """Time bare OpenGL compiling the same shaders and drawing the same ball once, with no window."""
    import moderngl

    gl = moderngl.create_context(standalone=True, backend="egl")
    target = gl.simple_framebuffer((WIDTH, HEIGHT))
    target.use()
    gl.enable(gl.DEPTH_TEST)
    points, triangles = sphere(32)
    corners, times = gl.buffer(points[triangles].astype("f4")), []
    for _ in range(9):
        began = time.perf_counter()
        program = gl.program("#version 100\n" + VERTEX, "#version 100\n" + fragment(key_function(next(KEYS))))
        program["u_modelViewProjectionMatrix"].write(np.diag([0.4, 0.7, 0.5, 1]).astype("f4"))
        target.clear()
        gl.vertex_array(program, [(corners, "3f", "a_position"), (corners, "3f", "a_normal")]).render()
        gl.finish()
        times.append((time.perf_counter() - began) * 1000)
    return statistics.median(times)


def speed(command, saves=15):
    with viewer(command) as (screen, process, shader, start_ms):
        latencies = []
        for _ in range(saves):
            time.sleep(random.uniform(1.0, 1.5))
            key, began = next(KEYS), time.perf_counter()
            shader.write_text(fragment(key_function(key)))
            latencies.append(((screen.wait_for(key) or sys.exit("a save never showed")) - began) * 1000)
        time.sleep(2)
        before = cpu_seconds(process)
        time.sleep(4)
        figures = {
            "save_to_screen_ms": statistics.median(latencies),
            "save_to_screen_worst_ms": max(latencies),
            "start_ms": start_ms,
            "idle_cpu_percent": (cpu_seconds(process) - before) * 25,
            "peak_mib": peak_mib(process),
        }
    with viewer(command, rows=500) as (_, process, _, start_ms):
        figures |= {"million_triangles_start_ms": start_ms, "million_triangles_peak_mib": peak_mib(process)}
    return {name: round(value, 1) for name, value in (figures | {"driver_floor_ms": driver_floor_ms()}).items()}


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print(json.dumps(speed([os.path.abspath(word) if os.path.isfile(word) else word for word in sys.argv[1:]]), indent=2))
