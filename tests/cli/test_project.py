"""The rules for the source tree, and what is installed and packaged."""
import gzip
import os
import re
import shutil
import sys
import unittest
from collections import Counter, defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from product import PROGRAM, ROOT, SANITIZED, Case, main, pixels

# A file may include from its own layer and those before it. The longest prefix that matches is its layer.
LAYERS = ["kernels/", "render/", "render/gl/", "app/support/", "app/measure/", "app/ui/", "app/tools/",
          "app/explorer/", "app/cli/", "app/"]


def layer(path):
    return LAYERS.index(max((prefix for prefix in LAYERS if path.startswith(prefix)), key=len))


def sources(*folders):
    for folder in folders:
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".c", ".cpp", ".h", ".cu", ".cuh"):
                yield str(path.relative_to(ROOT)), path.read_text()


def includes():
    return [(path, header) for path, text in sources("kernels", "render", "app")
            for header in re.findall(r'#include "(.*)"', text)]


def folder_of(path):
    return str(Path(path).parent)


def module_of(path):
    return str(Path(path).with_suffix(""))


def graph(group_of):
    uses = defaultdict(set)
    for path, header in includes():
        uses[group_of(path)] |= {group_of(header)} - {group_of(path)}
    return uses


def circle(uses):
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as found:
        return found.args[1]
    return []


class Project(Case):
    def test_includes_point_one_way(self):
        edges = includes()
        self.assertGreater(len(edges), 100)
        self.assertEqual([edge for edge in edges if layer(edge[1]) > layer(edge[0])], [])

    def test_only_the_command_line_sees_its_struct(self):
        users = {folder_of(path) for path, text in sources("app") if re.search(r"struct mr_options\b", text)}
        self.assertEqual(users - {"app/package"}, {"app", "app/cli", "app/commands"})

    def test_one_file_starts_processes(self):
        starts = r"\b(v?fork|posix_spawnp?|popen|system|g_spawn_\w+)\("
        self.assertEqual([path for path, text in sources("kernels", "render", "app")
                          if re.search(starts, re.sub(r"(?s)/\*.*?\*/", "", text))], ["app/support/process.c"])

    def test_no_folders_include_each_other_in_a_circle(self):
        self.assertIn("app/measure", graph(folder_of)["app/tools/lab"])
        self.assertEqual(circle(graph(folder_of)), [])

    def test_no_modules_include_each_other_in_a_circle(self):
        self.assertIn("render/place/view", graph(module_of)["render/place/motion"])
        self.assertEqual(circle(graph(module_of)), [])

    def test_no_folder_holds_more_than_twenty_modules(self):
        modules = {module_of(path) for path, _ in sources("kernels", "render", "app", "tests")}
        sizes = Counter(map(folder_of, modules))
        self.assertEqual({folder: size for folder, size in sizes.items() if size > 20}, {})

    def test_a_struct_tag_means_one_thing(self):
        tags = Counter(tag for _, text in sources("kernels", "render", "app")
                       for tag in re.findall(r"(?m)^struct (mr_\w+) \{", text))
        self.assertGreater(len(tags), 100)
        self.assertEqual([tag for tag, count in tags.items() if count > 1], [])

    def test_lower_layers_neither_print_nor_open_windows(self):
        for path, text in sources("kernels", "render"):
            self.assertNotRegex(text, r"\b(printf|puts|exit)\(|\bstd(err|out)\b", path)
            if not path.startswith("render/gl/"):
                self.assertNotRegex(text, r"#include <(SDL|epoxy)", path)

    def test_the_installed_program_needs_only_itself(self):
        self.call("--install", Path(PROGRAM).parent, "--prefix", self.folder / "usr", program="cmake")
        self.call("render", "seahorse", "--size", "30x20", "-o", "a.png", program=self.folder / "usr/bin/mandelroll")
        self.assertEqual(pixels(self.folder / "a.png").shape, (20, 30, 3))

    def test_the_man_page_has_every_option_and_the_desktop_entry_its_icon(self):
        self.call("--install", Path(PROGRAM).parent, "--prefix", self.folder / "usr", program="cmake")
        share = self.folder / "usr/share"
        page = gzip.decompress((share / "man/man1/mandelroll.1.gz").read_bytes()).decode().replace("\\-", "-")
        sections = dict(re.findall(r"(?s)\.SS (\w+)(.*?)(?=\n\.S[SH])", page))
        self.assertEqual(list(sections), re.findall(r"(?m)^  ([a-z]+) ", self.call("--help").stdout))
        for command, section in sections.items():
            self.assertEqual(re.findall(r"\\fB(--[a-z-]+)", section),
                             re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", self.call(command, "--help").stdout))
        name = re.search(r"Icon=(.*)", (share / "applications/mandelroll.desktop").read_text())[1]
        icon = share / f"icons/hicolor/256x256/apps/{name}.png"
        self.call("render", icon, "--size", "256x256", "--samples", 16, "--device", "cpu", "-o", "icon.png")
        self.assertLessEqual(abs(pixels(icon) - pixels(self.folder / "icon.png")).max(), 1)

    @unittest.skipIf(SANITIZED or not shutil.which("dpkg-shlibdeps"), "packages are plain builds for Debian")
    def test_the_deb_asks_for_gl_and_sdl_but_no_cuda(self):
        self.call("--config", Path(PROGRAM).parent / "CPackConfig.cmake", "-B", self.folder,
                  "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none", program="cpack")
        deb, = self.folder.glob("*.deb")
        depends = self.call("--field", deb, "Depends", program="dpkg-deb").stdout
        self.assertRegex(depends, "libgl1,.*libmpfr.*libsdl2-ttf")
        self.assertNotRegex(depends, "cuda|nvidia")
        self.call("--extract", deb, "root", program="dpkg-deb")
        self.assertRegex((self.folder / "root/usr/share/doc/mandelroll/copyright").read_text(),
                         r"(?s)DejaVu.*Copyright \(c\) 2003 by Bitstream.*Permission is hereby granted.*AS IS")
        self.assertIn("seahorse", self.call("info", program=self.folder / "root/usr/bin/mandelroll").stdout)

    def test_a_program_builds_against_the_installed_library(self):
        self.call("--install", Path(PROGRAM).parent, "--prefix", self.folder / "usr", program="cmake")
        flags = f"-fsanitize={os.environ['MR_SANITIZED']}" if SANITIZED else ""
        self.call("-S", ROOT / "tests/package", "-B", "out", f"-DCMAKE_PREFIX_PATH={self.folder}/usr",
                  f"-DCMAKE_C_FLAGS={flags}", program="cmake")
        self.call("--build", "out", program="cmake")
        result = self.call(program=self.folder / "out/example", env={"CUDA_VISIBLE_DEVICES": "-1"})
        self.assertRegex(result.stdout, r"^L = 2 0 / 1 3, upper 99, info 0 2\nno GPU can be used.*\n"
                                        r"x = 1 2, unsolved 5 7\n")
        self.assertNotRegex(self.call("out/example", program="ldd").stdout, "SDL|GL|mpfr|cuda")


main()
