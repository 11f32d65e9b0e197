"""Other people's toolkits, played by scripts that stand before the real one on PATH."""
import os
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from compiling import EMPTY, main_with_compiler
from product import ROOT, Case

GLIBC_CLASH = ("/usr/include/x86_64-linux-gnu/bits/mathcalls.h(79): error: exception specification is "
               "incompatible with that of previous function cospi")

DRIVER = "int cuDriverGetVersion(int *version) { *version = MAJOR * 1000 + 40; return 0; }"
# Every compile fails, with a message that names this NVRTC's version.
NVRTC = """int nvrtcVersion(int *major, int *minor) { *major = MAJOR; *minor = 7; return 0; }
int nvrtcGetNumSupportedArchs(int *count) { *count = 2; return 0; }
int nvrtcGetSupportedArchs(int *all) { all[0] = 90; all[1] = MAJOR == 12 ? 70 : 120; return 0; }
""" + "".join(f"int nvrtc{name}(void) {{ return 1; }}\n" for name in [
    "CreateProgram", "CompileProgram", *(f"Get{what}{size}" for what in ("ProgramLog", "PTX", "CUBIN") for size in ("", "Size"))])


class Toolkits(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "k.cu").write_text(EMPTY)

    def script(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return str(path.parent)

    def toolkit(self, version, archs, complaint="Unsupported gpu architecture", status=1):
        self.script(f"{version}/nvdisasm", "echo 'Invalid ELF' >&2; exit 1")
        return self.script(f"{version}/nvcc", f"""case $1 in
            --version) echo 'Cuda compilation tools, release 1, V{version}';;
            --list-gpu-code) printf 'sm_%s\\n' {archs};;
            *) echo '{complaint}' >&2; exit {status};;
            esac""")

    def alone(self, folder):
        return {"PATH": folder, "CUDA_HOME": str(self.folder)}

    def test_old_and_broken_tools_hide_no_good_ones(self):
        path = [self.script("broken/nvcc", "exit 1"), self.toolkit("11.5.119", "75 86"),
                self.toolkit("12.0.1", "75"), os.environ["PATH"]]
        result = self.call("inspect", "k.cu", "--arch", "sm_86", env={"PATH": ":".join(path)})
        self.assertIn("There is no loop", result.stdout)

    def test_an_unfit_toolkit_names_the_cure(self):
        old, new = self.toolkit("12.4.131", "61 90"), self.toolkit("13.0.88", "75 120")
        sweep = ["sweep", "k.cu", "--device", "cpu", "--arch"]
        self.refused([*sweep, "sm_120"], 1, "install CUDA 12.8 or later", env=self.alone(old))
        self.refused([*sweep, "sm_61"], 1, "CUDA 13 dropped it, so install CUDA 12", env=self.alone(new))
        self.refused([*sweep, "sm_61"], 1, "nvcc 12.4.131", env=self.alone(f"{new}:{old}"))
        for complaint, words in [(GLIBC_CLASH, "glibc 2.41 or later, and another gcc does not help: install CUDA 13.0"),
                                 (GLIBC_CLASH.replace("cospi", "rsqrt"), "install CUDA 13.2 or later"),
                                 ("#error -- unsupported GNU version!", "name it in CUDAHOSTCXX")]:
            folder = self.toolkit("12.4.131", "90", complaint)
            self.refused([*sweep, "sm_90"], 1, words, env=self.alone(folder))

    def library(self, name, source, major):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["cc", "-shared", "-fPIC", f"-DMAJOR={major}", "-xc", "-", "-o", path], input=source, text=True, check=True)
        return str(path.parent)

    def test_compilers_suit_the_driver_the_architecture_and_the_first_toolkit(self):
        folders, drivers = {}, {}
        for major, archs, below in (12, "70 90", "lib"), (13, "90 120", "lib64"):
            (self.folder / str(major)).mkdir()
            folders[major] = Path(self.toolkit(f"{major}.7", archs, "no")).rename(self.folder / f"{major}/bin")
            self.library(f"{major}/{below}/libnvrtc.so.{major}", NVRTC, major)
            drivers[major] = self.library(f"driver{major}/libcuda.so.1", DRIVER, major)
        for first, driver, arch, wanted in [(12, 13, 90, 12), (13, 13, 90, 13), (13, 12, 90, 12),
                                            (13, 13, 70, 12), (12, 12, 120, 13)]:
            env = {**self.alone(f"{folders[first]}:{folders[25 - first]}"), "LD_LIBRARY_PATH": drivers[driver]}
            for name in "nvcc", "NVRTC":
                with self.subTest(first=first, driver=driver, arch=arch, name=name):
                    result = self.call("sweep", "k.cu", "--device", "cpu", "--arch", f"sm_{arch}", "--compiler",
                                       name.lower(), status=1, env=env)
                    self.assertIn(f"{name} {wanted}.7 could not compile", result.stderr)

    def test_a_toolkit_that_lacks_a_part_is_blamed_for_it(self):
        folder = self.toolkit("12.4.131", "90", "sh: 1: cicc: not found", status=127)
        result = self.call("sweep", "k.cu", "--device", "cpu", "--arch", "sm_90", status=1, env=self.alone(folder))
        self.assertRegex(result.stderr, r"cicc: not found\nmandelroll: nvcc 12\.4\.131 could not compile")

    def test_a_warning_of_the_loader_hides_no_header_from_nvrtc(self):
        (self.folder / "k.cu").write_text("#include <cuda_fp16.h>\n" + EMPTY)
        result = self.call("inspect", "k.cu", "--compiler", "nvrtc", env={"LD_PRELOAD": "libabsent.so"})
        self.assertIn("There is no loop", result.stdout)

    def test_the_deep_kernels_launch_bounds_fit_the_smallest_multiprocessors(self):
        for arch in "sm_75", "sm_86":
            result = self.call("inspect", ROOT / "kernels/mandelbrot/cuda/perturb.cu", "-I", ROOT, "--arch", arch)
            self.assertNotIn("out of range", result.stderr)

    def test_code_before_sm_70_is_not_counted(self):
        for command in ["inspect", "k.cu"], ["lab", "trip-count", "--device", "cpu"]:
            self.refused([*command, "--arch", "sm_61"], 1, "cannot be counted for sm_61")

    def test_the_host_compiler_is_that_of_cudahostcxx(self):
        host = self.script("a,$b/my-g++", f'exec {shutil.which("g++")} -DBY_MINE "$@"') + "/my-g++"
        (self.folder / "k.cu").write_text("#ifdef BY_MINE\n" + EMPTY + "#endif\n")
        self.assertIn(f"-ccbin={host}", self.call("inspect", "k.cu", env={"CUDAHOSTCXX": host}).stdout)
        self.refused(["inspect", "k.cu"], 1, "CUDAHOSTCXX names", env={"CUDAHOSTCXX": "no-g++"})


main_with_compiler()
