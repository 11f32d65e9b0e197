"""The build's choice of a toolkit, architectures and packages, with stand-ins for the tools."""
import os
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import ROOT, Case, main

CUDA_12_4 = "50 52 60 61 70 75 80 86 89 90"
CUDA_13 = "75 80 86 89 90 100 110 103 120 121"
GLIBC = 'mathcalls.h(79): error: exception specification is incompatible with that of previous function "cospi"'
# No stand-in could pass CMake's own tests of a compiler, so those two commands do nothing.
PROJECT = f"""cmake_minimum_required(VERSION 3.22)
project(a NONE)
set(MR_CUDA AUTO CACHE STRING "")
macro(enable_language)
endmacro()
macro(find_package)
endmacro()
include("{ROOT}/kernels/device/find_cuda.cmake")
message(STATUS "chosen: ${{MR_HAVE_CUDA}} [${{CMAKE_CUDA_ARCHITECTURES}}] ${{CMAKE_CUDA_COMPILER}}")
"""


class Configure(Case):
    def script(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return str(path)

    def nvcc(self, name="bin/nvcc", release="13.0", codes=CUDA_13, compiles="true"):
        return self.script(name, f"case $1 in --version) echo release {release};;\n"
                                 f"--list-gpu-code) printf 'sm_%s\\n' {codes};;\n*) {compiles};; esac")

    def cards(self, *capabilities):
        self.script("bin/nvidia-smi", "".join(f"echo {each}\n" for each in capabilities))

    def configure(self, *options, fresh=True, status=0, **env):
        (self.folder / "CMakeLists.txt").write_text(PROJECT)
        if fresh:
            shutil.rmtree(self.folder / "out", ignore_errors=True)
        env = {"PATH": f"{self.folder}/bin:{self.folder}/later:{os.environ['PATH']}",
               **dict.fromkeys(["CUDACXX", "CUDA_HOME", "CUDA_PATH", "CUDAARCHS"], ""), **env}
        result = self.call("-B", "out", *options, program="cmake", status=status, env=env)
        return result.stderr + result.stdout

    def test_a_toolkit_that_cannot_compile_means_the_cpu_unless_cuda_was_asked_for(self):
        nvcc = self.nvcc(compiles="echo bad gcc >&2; exit 1")
        self.assertRegex(self.configure(CUDACXX=nvcc), "(?s)without CUDA.*CUDAHOSTCXX.*bad gcc.*chosen: OFF")
        self.assertIn("bad gcc", self.configure("-DMR_CUDA=ON", status=1, CUDACXX=nvcc))

    def test_a_clash_with_glibc_asks_for_a_newer_toolkit(self):
        said = self.configure(CUDACXX=self.nvcc(release="12.9", compiles=f"echo '{GLIBC}' >&2; exit 2"))
        self.assertRegex(said, "glibc .2.41 .*newer CUDA Toolkit, 13.0 ")
        self.assertNotIn("CUDAHOSTCXX", said)
        both = f"{GLIBC}\n{GLIBC.replace('cospi', 'rsqrt')}"
        said = self.configure(CUDACXX=self.nvcc(release="12.9", compiles=f"echo '{both}' >&2; exit 2"))
        self.assertRegex(said, "glibc .2.42 .*newer CUDA Toolkit, 13.2 ")

    def test_an_old_nvcc_hides_no_good_one(self):
        self.nvcc(release="11.5")
        good = self.nvcc("later/nvcc")
        self.assertIn(f"] {good}\n", self.configure())

    def test_a_card_that_comes_later_replaces_the_fallback(self):
        self.nvcc()
        self.script("bin/nvidia-smi", "echo NVML library version: 580.9; exit 18")
        self.assertRegex(self.configure(), "Back ends: CPU, and CUDA .* 90-real 75-virtual, since no usable card")
        self.cards(8.6, 12.0, 8.6)
        self.assertIn("ON [86;120]", self.configure(fresh=False))

    def test_the_user_s_choice_stands_with_a_warning_if_it_lacks_the_card(self):
        self.nvcc()
        self.cards(8.6)
        self.configure("-DCMAKE_CUDA_ARCHITECTURES=90-real;75-virtual")
        self.assertRegex(self.configure(fresh=False), r"(?s)lacks this machine's sm_86.*ON \[90-real;75-virtual\]")
        self.assertNotIn("Warning", self.configure("-DCMAKE_CUDA_ARCHITECTURES=75;86-real"))

    def test_a_card_that_the_toolkit_does_not_know_names_the_cure(self):
        for codes, card, words in [(CUDA_12_4, 12.0, r"sm_120 card is too new.*CUDA 12.8 or later.*\[90-virtual\]"),
                                   (CUDA_13, 13.0, r"too new.*a newer CUDA Toolkit.*\[121-virtual\]"),
                                   (CUDA_13, 6.1, "sm_61 card is too old.*Install CUDA 12,"),
                                   (CUDA_13, 3.5, "too old for CUDA 12 and later")]:
            self.nvcc(codes=codes)
            self.cards(card)
            self.assertRegex(self.configure(), "(?s)" + words)


class Packages(Case):
    def install(self, status, *packages):
        """Only `present` and `known` exist, and `present` is installed. Returns the messages and apt-get's calls."""
        for name, text in [("dpkg-query", 'case "$*" in *present) echo installed;; esac'), ("sudo", '"$@"'),
                           ("apt-cache", 'case $2 in known) echo Package: known;; virtual) ;; *) exit 100;; esac'),
                           ("apt-get", 'echo "$*" >>done')]:
            (self.folder / name).write_text(f"#!/bin/sh\n{text}\n")
            (self.folder / name).chmod(0o755)
        result = self.call("-c", 'set -euo pipefail; . "$0"; install_packages "$@"', ROOT / "app/setup.sh", *packages,
                           program="bash", status=status, env={"PATH": f"{self.folder}:{os.environ['PATH']}"})
        return result.stderr, (self.folder / "done").read_text()

    def test_a_release_that_lacks_a_package_is_told_before_anything_is_installed(self):
        said, done = self.install(1, "present", "known", "libtomlplusplus-dev", "virtual")
        self.assertRegex(said, "no package named: libtomlplusplus-dev virtual\n.*Debian 12.*Ubuntu 24.04")
        self.assertNotIn("install", done)

    def test_only_what_is_missing_is_installed(self):
        self.assertRegex(self.install(0, "present", "known")[1], r"\ninstall .*recommends known\n$")


main()
