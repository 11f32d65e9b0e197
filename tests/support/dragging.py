"""Drops a file on a window as a file manager does, by the XDND protocol."""
import time

from Xlib import X
from Xlib.display import Display
from Xlib.protocol import event


def drop(display_name, window_id, path):
    display = Display(display_name)
    atom = display.intern_atom
    source = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    target = display.create_resource_object("window", int(window_id))
    source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
    for name, data in [("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]),
                       ("XdndPosition", [0, 0, X.CurrentTime, atom("XdndActionCopy")]),
                       ("XdndDrop", [0, X.CurrentTime, 0, 0])]:
        target.send_event(event.ClientMessage(window=target, client_type=atom(name), data=(32, [source.id, *data])))
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        if not display.pending_events():
            time.sleep(0.01)
            continue
        news = display.next_event()
        if news.type == X.SelectionRequest:
            news.requestor.change_property(news.property, news.target, 8, f"{path.as_uri()}\r\n".encode())
            news.requestor.send_event(event.SelectionNotify(
                time=news.time, requestor=news.requestor, selection=news.selection, target=news.target,
                property=news.property))
        elif news.type == X.ClientMessage and news.client_type == atom("XdndFinished"):
            return display.close()
    raise AssertionError("the window never took the drop")
