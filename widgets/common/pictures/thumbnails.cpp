#include "common/pictures/thumbnails.h"

#include "common/style/colors.h"
#include "common/work/background.h"
#include "data/image.h"

#include <QGuiApplication>
#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <bit>

namespace crosscap {
namespace {

constexpr int cacheKilobytes = 192 * 1024;
/// More than one screen holds. Older requests are of images that have scrolled away.
constexpr std::size_t mostWaiting = 600;
constexpr double cornerRadius = 4;

QImage decode(const fs::path& file, int side) {
    const Image image = readThumbnail(file, side);
    return QImage(image.pixels.data(), image.width, image.height, image.width * 3, QImage::Format_RGB888)
        .convertToFormat(QImage::Format_RGB32);
}

} // namespace

ThumbnailCache::ThumbnailCache(QObject* parent) : QObject(parent), cache_(cacheKilobytes) {
    pool_.setMaxThreadCount(std::clamp(QThread::idealThreadCount(), 1, 4));
}

ThumbnailCache::~ThumbnailCache() {
    waitUntilIdle(pool_);
}

ThumbnailCache::Thumbnail ThumbnailCache::find(const fs::path& file, int side) {
    if (file.empty()) {
        return {{}, tr("There are features for this image, but no picture.")};
    }
    // Few sizes, so that resizing a window does not decode again and again.
    side = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(side, 64, 2048))));
    const QByteArray key = QByteArray::number(side) + ':' + file.c_str();
    if (const Thumbnail* cached = cache_.object(key)) {
        return *cached;
    }
    if (!requested_.contains(key)) {
        requested_.insert(key);
        waiting_.push_back({key, file, side});
        if (waiting_.size() > mostWaiting) {
            requested_.remove(waiting_.front().key);
            waiting_.pop_front();
        }
        decodeNext();
    }
    return {};
}

QRectF ThumbnailCache::paint(QPainter& painter, const QRectF& box, const fs::path& file,
                             Qt::AspectRatioMode mode) {
    const double pixels = std::max(box.width(), box.height()) * painter.device()->devicePixelRatioF();
    const Thumbnail thumbnail = find(file, qRound(pixels));
    QRectF target = box;
    painter.save();
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.setPen(Qt::NoPen);
    if (thumbnail.pixmap.isNull()) {
        const QPalette palette = QGuiApplication::palette();
        painter.setBrush(blended(palette.color(QPalette::Window), lineColor(palette), 0.5));
        painter.drawRoundedRect(box, cornerRadius, cornerRadius);
        if (!thumbnail.error.isEmpty() && box.width() >= 64) {
            painter.setPen(palette.color(QPalette::PlaceholderText));
            painter.drawText(box, Qt::AlignCenter | Qt::TextWordWrap,
                             file.empty() ? tr("No picture") : tr("Cannot be read"));
        }
    } else {
        target.setSize(QSizeF(thumbnail.pixmap.size()).scaled(box.size(), mode));
        target.moveCenter(box.center());
        QPainterPath outline;
        outline.addRoundedRect(target & box, cornerRadius, cornerRadius);
        painter.setClipPath(outline, Qt::IntersectClip);
        painter.drawPixmap(target, thumbnail.pixmap, thumbnail.pixmap.rect());
    }
    painter.restore();
    return target & box;
}

void ThumbnailCache::decodeNext() {
    if (waiting_.empty() || decoding_ >= pool_.maxThreadCount()) {
        return;
    }
    ++decoding_;
    struct Decoded {
        QImage image;
        QString error;
    };
    const auto decoded = std::make_shared<Decoded>();
    runInBackground(
        pool_,
        [decoded, file = waiting_.back().file, side = waiting_.back().side] {
            try {
                decoded->image = decode(file, side);
            } catch (const std::exception& thrown) {
                decoded->error = QString::fromUtf8(thrown.what());
            }
        },
        *this, [this, decoded, key = waiting_.back().key] { store(key, decoded->image, decoded->error); });
    waiting_.pop_back();
}

void ThumbnailCache::store(const QByteArray& key, const QImage& image, const QString& error) {
    --decoding_;
    requested_.remove(key);
    cache_.insert(key, new Thumbnail{QPixmap::fromImage(image), error}, 1 + image.sizeInBytes() / 1024);
    decodeNext();
    Q_EMIT ready();
}

} // namespace crosscap
