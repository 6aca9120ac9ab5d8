#pragma once

#include "support/files.h"

#include <QCache>
#include <QObject>
#include <QPixmap>
#include <QSet>
#include <QThreadPool>

#include <deque>

class QPainter;

namespace crosscap {

/// Decodes pictures off the GUI thread, newest request first, and keeps the recent ones.
/// A view asks while it paints, and repaints on `ready`.
class ThumbnailCache : public QObject {
    Q_OBJECT

public:
    explicit ThumbnailCache(QObject* parent = nullptr);
    ~ThumbnailCache() override;

    struct Thumbnail {
        QPixmap pixmap; ///< null while it loads, and for a file that cannot be read
        QString error;  ///< why it cannot
    };
    /// The picture, shrunk to fit a square of at least `side` device pixels. Never blocks.
    Thumbnail find(const fs::path& file, int side);

    /// Paints the picture in `box`, or a placeholder, and returns the rectangle that it covers.
    /// Qt::KeepAspectRatio shows it whole; Qt::KeepAspectRatioByExpanding crops it to fill the box.
    QRectF paint(QPainter& painter, const QRectF& box, const fs::path& file,
                 Qt::AspectRatioMode mode = Qt::KeepAspectRatio);

    /// Whether every request is answered.
    bool isIdle() const { return requested_.isEmpty(); }
    void clear() { cache_.clear(); }

Q_SIGNALS:
    void ready();

private:
    struct Request {
        QByteArray key;
        fs::path file;
        int side = 0;
    };

    void decodeNext();
    void store(const QByteArray& key, const QImage& image, const QString& error);

    QCache<QByteArray, Thumbnail> cache_;
    QSet<QByteArray> requested_;
    std::deque<Request> waiting_;
    int decoding_ = 0;
    QThreadPool pool_;
};

} // namespace crosscap
