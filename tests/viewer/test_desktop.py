"""Other people's desktops: their keyboard layouts, their decimal sign, and our icon on them."""
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import numpy
from product import ROOT, main, pixels
from window import WindowCase, display
from Xlib import Xatom
from Xlib.display import Display

# X's numbers for the keys, named as on a US keyboard.
PLACES = {"9": 18, "0": 19, "q": 24, "y": 29, "p": 33, "]": 35, "s": 39, "Shift": 50, "z": 52, ",": 59, "/": 61,
          "AltGr": 108, "g": 42, "F12": 96, "Esc": "Escape"}


@unittest.skipIf("MR_TEST_DISPLAY" in os.environ, "it would change that display's layout")
class Desktop(WindowCase):
    def xdo(self, *arguments, **options):
        """Sends keys by their position, since xdotool would remap the keyboard for a letter that it lacks."""
        if arguments[0] == "key":
            arguments = "key", *("+".join(str(PLACES[key]) for key in chord.split("+")) for chord in arguments[1:])
        return super().xdo(*arguments, **options)

    def comma_locale(self):
        """Builds a locale with a decimal comma, since Debian's need a large package.

        It defines only numbers, so localedef warns and exits with 1.
        """
        (self.folder / "numbers").write_text(
            'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n')
        (self.folder / "ascii").write_text("<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n")
        self.call("-c", "-i", "./numbers", "-f", "./ascii", "./comma", program="localedef", status=1)
        locale = {"LOCPATH": str(self.folder), "LC_ALL": "", "LANG": "C", "LC_NUMERIC": "comma"}
        self.assertEqual(self.call("%.1f", 1, program="printf", env=locale).stdout, "1,0")
        return locale

    def open_with(self, layout):
        subprocess.run(["setxkbmap", "-display", display(), layout], check=True)
        self.open("--iterations", "32", "--angle", "0.5", "--fps", "30", size="64x48", **self.comma_locale())

    def test_german(self):
        self.open_with("de")
        self.xdo("key", "y", "z", "AltGr+9", "AltGr+q", "]", "Shift+0")  # z, y, ], @, + and =
        shot = self.shot_when()
        self.assertEqual((shot["view"]["iterations"], shot["view"]["angle"]), (64, 0.5))
        self.assertAlmostEqual(float(shot["view"]["span"]), 2.5 / 4)
        self.assertAlmostEqual(shot["colouring"]["stretch"], 2 ** -0.25)
        self.quit()

    def test_russian(self):
        self.open_with("ru")
        self.xdo("key", "p", "]", ",", "Shift+/")  # the last types a comma
        shot = self.shot_when()
        self.assertEqual((shot["palette"], shot["view"]["iterations"], shot["view"]["angle"]), ("ember", 64, -29.5))
        self.xdo("key", "g", "Shift+p", "q", "9")
        self.assertEqual(self.shot("F12")["line"]["text"], "Зй9")
        self.xdo("key", "Esc")
        self.quit()

    def test_text_follows_the_desktops_dpi(self):
        def panel_width(shot):
            return (pixels(shot["png"])[30:200].max(axis=2) < 60).any(axis=0).sum()
        server = Display(display())
        self.addCleanup(server.close)
        root = server.screen().root
        self.addCleanup(lambda: (root.delete_property(Xatom.RESOURCE_MANAGER), server.sync()))
        subprocess.run(["setxkbmap", "-display", display(), "us"], check=True)
        (self.folder / "white.map").write_text("255 255 255\n250 250 250\n")
        widths = []
        for dpi in 96, 120:
            root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, b"Xft.hinting:\t1\nXft.dpi:\t%d\n" % dpi)
            server.sync()
            self.open("--center", "5,0", "--span", "1e-3", "--palette", self.folder / "white.map", "--fps", "2", size="700x800")
            shot = self.shot_when()
            self.assertEqual(shot["density"], dpi / 96)
            widths.append(panel_width(shot))
            self.quit()
            shutil.rmtree(self.shots)
        self.assertAlmostEqual(widths[1] / widths[0], 1.25, delta=0.01)

    def test_the_window_has_the_icon(self):
        self.open_with("us")
        server = Display(display())
        self.addCleanup(server.close)
        window = server.create_resource_object("window", int(self.window))
        width, height, *argb = window.get_full_property(server.intern_atom("_NET_WM_ICON"), Xatom.CARDINAL).value
        colours = numpy.array(argb).reshape(height, width, 1) >> [16, 8, 0] & 255
        self.assertTrue((colours == pixels(ROOT / "assets/icon.png")).all())
        self.quit()


main()
