"""Uses the window as a person does: with clicks and keys."""

import time

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QWidget

from pyengines.gui.window import Window

LEFT = Qt.MouseButton.LeftButton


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
        (button,) = (each for each in buttons if text in (each.text(), each.accessibleName()))
        assert button.isEnabled()
        QTest.mouseClick(button, LEFT)
        QApplication.processEvents()

    def choose(self, name, text):
        box = self.field(name)
        assert isinstance(box, QComboBox)
        (index,) = [i for i in range(box.count()) if box.itemText(i).split(",")[0] == text]
        QTest.mouseClick(box, LEFT)
        box.view().setCurrentIndex(box.model().index(index, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)

    def fill(self, name, text):
        field = self.field(name)
        field = getattr(field, "line", field)
        field.selectAll()
        QTest.keyClicks(field, str(text))
        QTest.keyClick(field, Qt.Key.Key_Return)

    def pick_file(self, path):
        """In the file dialog, which may be about to block the caller."""

        def pick():
            dialog = QApplication.activeModalWidget()
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()

        QTimer.singleShot(50, pick)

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

    def drag(self, origin, target):
        board = self.field("Board")
        QTest.mousePress(board, LEFT, pos=self._place(origin))
        QTest.mouseMove(board, self._place(target))
        QTest.mouseRelease(board, LEFT, pos=self._place(target))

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
