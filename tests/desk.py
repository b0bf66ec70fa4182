"""Uses the window as a person does: with clicks and keys."""

import time

from PySide6.QtCore import QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QKeySequence, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QWidget

from pyengines.gui.window import Window

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def square(name):
    return "abcdefgh".index(name[0]), 8 - int(name[1])


class Desk:
    def __init__(self, game, theme="light", threats=False):
        self.window = Window(game, theme, threats=threats)
        self.window.show()
        self._activate(self.window)

    @property
    def page(self):
        return self.window.page

    @property
    def front(self):
        return QApplication.activeModalWidget() or self.window

    @property
    def notice(self):
        return self.window.notice.text

    def shown(self, kind):
        return [each for each in self.front.findChildren(kind) if each.isVisible()]

    def says(self, words):
        return any(words in each.text() for each in self.shown(QLabel))

    def field(self, name):
        def named():
            return [each for each in self.shown(QWidget) if each.accessibleName() == name]

        if not named():  # Qt shows a new widget only on the next turn of its loop
            self.wait_until(named)
        (found,) = named()
        return found

    def press(self, text):
        buttons = self.shown(QAbstractButton)
        named = [each for each in buttons if text in (each.text(), each.accessibleName())]
        if named:
            (button,) = named
            assert button.isEnabled()
            QTest.mouseClick(button, LEFT)
        else:  # it is in a menu
            (action,) = (
                each for each in self.page.findChildren(QAction) if each.text().startswith(text)
            )
            action.trigger()
        QApplication.processEvents()

    def choose(self, name, text):
        box = self.field(name)
        assert isinstance(box, QComboBox)
        (index,) = [i for i in range(box.count()) if box.itemText(i).split(",")[0] == text]
        QTest.mouseClick(box, LEFT)
        box.view().setCurrentIndex(box.model().index(index, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)

    def type(self, name, text):
        field = self.field(name)
        field = getattr(field, "line", field)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, str(text))
        return field

    def fill(self, name, text):
        QTest.keyClick(self.type(name, text), Qt.Key.Key_Return)

    def pick_file(self, path):
        """In the file dialog, which may be about to block the caller."""

        def pick():
            dialog = QApplication.activeModalWidget()
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()

        QTimer.singleShot(50, pick)

    def open(self, path):
        self.pick_file(path)
        self.press("Open…")

    def save_as(self, path, outcome="Saved"):
        self.window.notice.show_text("", False)
        self.press("Save as…")
        self.pick_file(path)
        self.wait_until(lambda: outcome in self.notice)

    def keys(self, *names):
        self._activate(self.front)
        for name in names:
            QTest.keySequence(self.front.focusWidget() or self.front, QKeySequence(name))

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.keys("Ctrl+V")

    def click(self, *points):
        for point in points:
            QTest.mouseClick(self.field("Board"), LEFT, pos=self._place(point))

    def drag(self, origin, target, button=LEFT, held=Qt.KeyboardModifier.NoModifier):
        board = self.field("Board")
        QTest.mousePress(board, button, held, self._place(origin))
        QTest.mouseMove(board, self._place(target))
        QTest.mouseRelease(board, button, held, self._place(target))

    def point_at(self, name, move, click=False):
        """At a move in running text."""
        text = self.field(name)
        cursor = QTextCursor(text.document())
        cursor.setPosition(text.spans[move].start + 1)
        place = text.cursorRect(cursor).center()
        QTest.mouseMove(text.viewport(), place)
        if click:
            QTest.mouseClick(text.viewport(), LEFT, pos=place)

    def drop(self, path):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(str(path))])
        details = Qt.DropAction.CopyAction, files, LEFT, Qt.KeyboardModifier.NoModifier
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window.windowHandle(), kind(QPointF(300, 300), *details))

    def clipboard(self):
        return QApplication.clipboard().text()

    def wait_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not (found := condition()):
            assert time.monotonic() < deadline, self.notice
            self.wait(0.01)
        return found

    def wait(self, seconds):
        """Unlike QTest's, it lets other threads have the GIL."""
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()

    def _place(self, point):
        point = square(point) if isinstance(point, str) else point
        return self.field("Board").grid.rect(point).center().toPoint()

    def _activate(self, window):
        self.wait(0)
        window.windowHandle().requestActivate()
        self.wait_until(lambda: QApplication.activeWindow() is window)
