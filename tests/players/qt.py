"""qt.py CLIP: plays a clip to its end in a Qt Quick window."""

import sys

from PySide6.QtCore import QFileInfo, QUrl
from PySide6.QtGui import QGuiApplication
from PySide6.QtQml import QQmlApplicationEngine

SCENE = b"""
import QtMultimedia
import QtQuick

Window {
    id: window
    required property url clip
    width: 960; height: 600; color: "#203040"; visible: true

    VideoOutput { id: screen; anchors.fill: parent; anchors.margins: 20 }
    MediaPlayer {
        source: window.clip; videoOutput: screen; autoPlay: true
        onMediaStatusChanged: if (mediaStatus === MediaPlayer.EndOfMedia) Qt.quit()
        onErrorOccurred: Qt.exit(1)
    }
}
"""

application = QGuiApplication(sys.argv)
engine = QQmlApplicationEngine()
engine.setInitialProperties({"clip": QUrl.fromLocalFile(QFileInfo(sys.argv[1]).absoluteFilePath())})
engine.loadData(SCENE)
sys.exit(application.exec())
